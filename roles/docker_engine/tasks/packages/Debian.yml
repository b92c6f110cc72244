---
- name: Install with apt the package {{ __docker_engine_package }}
  ansible.builtin.apt:
    name: "{{ __docker_engine_package }}"
    update_cache: true
    install_recommends: false
    fail_on_autoremove: true
