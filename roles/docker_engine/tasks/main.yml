---
- name: Make sure that the host has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python

- name: Make sure that the host has Docker
  # Check mode ships no Python, and no module runs without it.
  when: toolbox_python is truthy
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

    # In check mode the engine's package has not come, and it may bring the client.
    - name: Install the client
      ansible.builtin.include_tasks: install.yml
      vars:
        __docker_engine_part: client
      when:
        - __docker_engine_now.client == 'none'
        - __docker_engine_now.engine != 'none'
