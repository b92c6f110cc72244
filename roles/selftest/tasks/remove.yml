---
- name: Read the versions and the console
  layercost.lab.selftest_info:
    hypervisor: "{{ guest_hypervisor }}"
    domain: "{{ __selftest_plan.domain }}"
  delegate_to: "{{ selftest_host }}"
  register: selftest_info
  # Nothing may keep the guest from being removed.
  failed_when: false

- name: Remove the guest
  ansible.builtin.include_tasks: attempt.yml
  vars:
    __selftest_steps: [remove]
  when: __selftest_has_host
