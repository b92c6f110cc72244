---
- name: Make sure that the host has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python
  when: selftest_plan.has_shell

- name: Provide the hypervisor
  ansible.builtin.include_role:
    name: layercost.lab.host_{{ selftest_plan.about.kind }}

- name: Keep runs from measuring beside the test
  layercost.lab.lease:
    state: taken

- name: Say that the host takes guests
  ansible.builtin.set_fact:
    selftest_is_ready: true
