---
- name: Check that the guest has not booted again
  ansible.builtin.raw: "{{ __selftest_boot_id }}"
  register: __selftest_now
  changed_when: false
  timeout: "{{ __selftest_patience }}"
  failed_when: __selftest_boot not in __selftest_now.stdout
