---
- name: Check that the guest has booted anew
  ansible.builtin.raw: "{{ __selftest_boot_id }}"
  register: __selftest_now
  changed_when: false
  timeout: "{{ __selftest_patience }}"
  failed_when: __selftest_now.rc != 0 or __selftest_boot | default('no id') in __selftest_now.stdout

- name: Remember this boot
  ansible.builtin.set_fact:
    __selftest_boot: "{{ __selftest_now.stdout_lines | select | last }}"
