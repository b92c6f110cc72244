---
- name: See what is there
  ansible.builtin.import_tasks: inspect.yml

- name: Boot or wake the guest
  ansible.builtin.import_tasks: control.yml
  vars:
    __guest_operation: start
