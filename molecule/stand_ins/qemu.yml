---
# For the scenarios that start QEMU themselves.
- name: Install QEMU
  ansible.builtin.apt:
    name: qemu-system-x86
    install_recommends: false
    update_cache: true
    cache_valid_time: 86400
  when: "'/usr/bin/qemu-system-x86_64' is not file"
