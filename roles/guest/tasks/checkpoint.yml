---
- name: Copy the disks
  ansible.builtin.import_tasks: control.yml
  vars:
    __guest_operation: checkpoint
