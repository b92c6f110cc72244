---
- name: Ask Docker
  ansible.builtin.raw: sh -c 'PATH=$PATH:/usr/local/bin:/usr/sbin; docker version'
  changed_when: false
  timeout: "{{ __selftest_patience }}"
