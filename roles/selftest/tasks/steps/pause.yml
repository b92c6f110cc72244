---
- name: Pause the guest # noqa: var-naming[no-role-prefix]
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: control
  vars:
    __guest_operation: pause

- name: Ask the hypervisor
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: inspect

- name: Check that it stands still
  ansible.builtin.assert:
    that: guest_info.power in ['paused', 'saved']
    fail_msg: After a pause, the hypervisor says that the guest is {{ guest_info.power }}.
    quiet: true
