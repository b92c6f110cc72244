---
- name: Take the steps that are due in libvirt
  ansible.builtin.include_tasks: steps.yml
  vars:
    # Given to an include, this also overrules an interpreter that was set as a fact.
    ansible_python_interpreter: "{{ __host_kvm_found.python }}"
  when: (__host_kvm_found.pool_steps + __host_kvm_found.network_steps) is truthy

- name: Remove the directory that the pool had
  layercost.lab.owned_directory:
    path: "{{ item }}"
    state: absent
  loop: "{{ __host_kvm_found.old_dirs }}"
