---
- name: See whether there is anything to remove, which needs no Python
  layercost.lab.docker_leftovers_info:
    docker_host: "{{ docker_network_docker_host }}"
    label: "{{ __docker_network_label }}"
  register: __docker_network_leftovers
  when: docker_network_state == 'absent'

- name: Manage the networks, unless they should be absent and already are
  when: docker_network_state == 'present' or __docker_network_leftovers.possible
  block:
    - name: Make sure that the host has a Python for community.docker
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python
      vars:
        toolbox_python_requests: true
        toolbox_python_keep_own: true

    - name: Bring the networks to the state {{ docker_network_state }}
      ansible.builtin.include_tasks:
        file: "{{ docker_network_state }}.yml"
        apply:
          module_defaults:
            group/community.docker.docker:
              docker_host: "{{ docker_network_docker_host }}"
      vars:
        ansible_python_interpreter: "{{ toolbox_python }}"
      # Check mode does not install the toolbox's Python, and no module can run on a host that has no other.
      when: toolbox_python is truthy
