---
- name: Name each family's toolbox
  ansible.builtin.include_tasks: name_family.yml
  vars:
    __toolbox_machine: "{{ toolbox_architecture }}"
  loop: "{{ toolbox_families }}"
  loop_control:
    loop_var: __toolbox_family
