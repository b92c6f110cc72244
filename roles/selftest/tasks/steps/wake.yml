---
- name: Wake the guest
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: start

- name: Look at its boot
  ansible.builtin.import_tasks: ../same_boot.yml
