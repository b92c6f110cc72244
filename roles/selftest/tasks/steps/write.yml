---
- name: Write a file to each disk
  ansible.builtin.raw: sh -ec 'for file in {{ __selftest_files }}; do date >$file; done; sync'
  changed_when: true
  timeout: "{{ __selftest_patience }}"
