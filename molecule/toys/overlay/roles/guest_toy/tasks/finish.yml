---
- name: Check that the guest has its own data disk
  ansible.builtin.raw: grep -q ' /var/lib/layercost ' /proc/mounts
  changed_when: false
