---
- name: Install with apk the package {{ __docker_engine_package }}
  community.general.apk:
    name: "{{ __docker_engine_package }}"
    update_cache: true
