---
- name: Remove the firewall rules
  layercost.lab.kvm_forwarding:
    netns: "{{ host_kvm_netns }}"
    state: absent
  when: __host_kvm_found.answers or __host_kvm_found.old_dirs is truthy

- name: Remove the pool and the network
  ansible.builtin.import_tasks: change.yml
