---
- name: Give the guest its variables # noqa: var-naming[no-jinja]
  ansible.builtin.set_fact:
    "{{ item.key }}": "{{ item.value }}"
  loop: "{{ __selftest_plan.variables | dict2items }}"
  loop_control:
    label: "{{ item.key }}"

- name: Go through its life
  ansible.builtin.include_tasks: attempt.yml
  vars:
    __selftest_steps: "{{ __selftest_life }}"
  when: __selftest_has_host
