---
- name: See what came with the engine
  layercost.lab.docker_engine_info:
    docker_host: "{{ docker_engine_host }}"
  register: __docker_engine_tools

# In check mode the engine's package has not come, and it may bring the client.
- name: Install the client
  ansible.builtin.include_tasks: install.yml
  vars:
    __docker_engine_part: client
  when:
    - __docker_engine_tools.client == 'none'
    - __docker_engine_tools.engine != 'none'

- name: Install the library requests
  ansible.builtin.include_tasks: install.yml
  vars:
    __docker_engine_part: requests
  when: not __docker_engine_tools.requests

- name: Check that Ansible's Python finds the library
  layercost.lab.docker_engine_info:
    docker_host: "{{ docker_engine_host }}"
  register: __docker_engine_after
  when: not ansible_check_mode

- name: Refuse a Python that does not see the system's packages
  ansible.builtin.fail:
    msg: >-
      The Python that Ansible uses on {{ inventory_hostname }} does not see the system's package of requests.
      Install the library for that Python, or point ansible_python_interpreter at the system's.
  when: not ansible_check_mode and not __docker_engine_after.requests
