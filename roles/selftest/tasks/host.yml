---
- name: Choose the guest
  ansible.builtin.include_tasks: attempt.yml
  vars:
    __selftest_steps: [choose_guest]

- name: Provision the host
  ansible.builtin.include_tasks: attempt.yml
  vars:
    __selftest_steps: [provision_host]
  when: selftest_plan.guest is defined
