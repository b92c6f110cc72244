---
- name: Begin the step {{ __selftest_step }} # noqa: var-naming[no-role-prefix]
  ansible.builtin.set_fact:
    __selftest_current: "{{ __selftest_step }}"
    selftest_steps: "{{ selftest_steps | default({}) | combine({__selftest_step: {'began': now().timestamp()}}) }}"
    guest_failure: null

- name: Do the step {{ __selftest_step }}
  ansible.builtin.include_tasks: steps/{{ __selftest_step }}.yml

- name: End the step {{ __selftest_step }}
  ansible.builtin.set_fact:
    selftest_steps: "{{ selftest_steps | combine({__selftest_step: {'ended': now().timestamp()}}, recursive=true) }}"
