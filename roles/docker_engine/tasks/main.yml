---
- name: Make sure that the host has Python
  ansible.builtin.import_tasks: python.yml

- name: Make sure that the host has Docker
  # Check mode installs no Python, and no module runs without it.
  when: __docker_engine_python.rc == 0 or not ansible_check_mode
  block:
    - name: See what the host has
      layercost.lab.docker_engine_info:
        docker_host: "{{ docker_engine_host }}"
      register: __docker_engine_before

    - name: Refuse what cannot work or would disturb others
      ansible.builtin.import_tasks: check.yml

    - name: Install and start an engine
      ansible.builtin.include_tasks: engine.yml
      when: __docker_engine_before.engine == 'none'

    - name: Add the client and the library that are missing
      ansible.builtin.include_tasks: tools.yml
      when: __docker_engine_before.client == 'none' or not __docker_engine_before.requests
