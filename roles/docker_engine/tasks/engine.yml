---
- name: Install the engine
  ansible.builtin.include_tasks: install.yml
  vars:
    __docker_engine_part: engine
  when: not __docker_engine_before.installed

- name: Provide the kernel modules that the engine's firewall rules need
  layercost.lab.firewall_modules:

- name: Start the engine
  ansible.builtin.service:
    name: docker
    state: started
    # Whether an engine that was already there starts at boot is its owner's choice.
    enabled: "{{ omit if __docker_engine_before.installed else true }}"
  when: __docker_engine_before.installed or not ansible_check_mode

- name: Wait for the engine
  layercost.lab.docker_engine_info:
    docker_host: "{{ docker_engine_host }}"
    wait: 60
  register: __docker_engine_started
  when: not ansible_check_mode

- name: Check that it answers
  ansible.builtin.assert:
    that: ansible_check_mode or __docker_engine_started.engine == 'docker'
    fail_msg: >-
      The service docker was started, but no engine answers at {{ docker_engine_host }}.
      Its log is in `journalctl -u docker` or /var/log/docker.log.
    quiet: true
