---
- name: Shut the guest down # noqa: var-naming[no-role-prefix]
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: control
  vars:
    __guest_operation: shut_down

- name: Boot it
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: start

- name: Look at its boot
  ansible.builtin.import_tasks: ../new_boot.yml
