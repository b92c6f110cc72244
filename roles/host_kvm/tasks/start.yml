---
- name: Start libvirt's services
  ansible.builtin.service:
    name: "{{ item }}"
    state: started
    # Whether a libvirt that was already there starts at boot is its owner's choice.
    enabled: "{{ true if __host_kvm_is_new | default(false) else omit }}"
  loop: "{{ __host_kvm_found.services }}"

- name: Wait for it
  ansible.builtin.import_tasks: look.yml
  vars:
    __host_kvm_wait: "{{ 0 if ansible_check_mode else 60 }}"
