---
- name: Remove what an interrupted test has left
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: absent

- name: Make the guest
  ansible.builtin.include_role:
    name: layercost.lab.guest

- name: Look at its first boot
  ansible.builtin.import_tasks: ../new_boot.yml
