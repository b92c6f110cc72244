---
- name: See what is there
  ansible.builtin.import_tasks: inspect.yml

- name: Restore the checkpoint, and boot
  ansible.builtin.import_tasks: control.yml
  vars:
    __guest_operation: reset

- name: Pause the guest
  ansible.builtin.import_tasks: control.yml
  vars:
    __guest_operation: pause
  when: guest_power == 'paused'
