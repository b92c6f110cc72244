---
# Installs __docker_engine_part, which is engine or client.
- name: Find out the distribution
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution, pkg_mgr]
  when: ansible_facts['os_family'] is undefined or ansible_facts['pkg_mgr'] is undefined

- name: Check that the role can install here
  ansible.builtin.assert:
    that: ansible_facts['os_family'] in __docker_engine_packages_of
    fail_msg: >-
      {{ inventory_hostname }} lacks the part '{{ __docker_engine_part }}' of Docker, and runs {{ ansible_facts['distribution'] }}.
      The role installs only on Debian, Ubuntu, the RHEL family and Alpine, so install it yourself.
    quiet: true

- name: Install the package
  ansible.builtin.include_tasks: packages/{{ ansible_facts['os_family'] }}.yml
  vars:
    __docker_engine_package: "{{ __docker_engine_packages_of[ansible_facts['os_family']][__docker_engine_part] }}"
