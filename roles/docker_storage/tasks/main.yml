---
- name: See whether there is anything to remove, which needs no Python
  layercost.lab.docker_leftovers_info:
    docker_host: "{{ docker_storage_docker_host }}"
    label: "{{ __docker_storage_label }}"
    directory: "{{ docker_storage_bind_dir }}"
  register: __docker_storage_leftovers
  when: docker_storage_state == 'absent'

- name: Manage the storage, unless it should be absent and already is
  when: docker_storage_state == 'present' or __docker_storage_leftovers.possible
  block:
    - name: Make sure that the host has a Python for community.docker
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python
      vars:
        toolbox_python_requests: true
        toolbox_python_keep_own: true

    - name: Bring the storage to the state {{ docker_storage_state }}
      ansible.builtin.include_tasks:
        file: "{{ docker_storage_state }}.yml"
        apply:
          module_defaults:
            group/community.docker.docker:
              docker_host: "{{ docker_storage_docker_host }}"
      vars:
        ansible_python_interpreter: "{{ toolbox_python }}"
      # Check mode does not install the toolbox's Python, and no module can run on a host that has no other.
      when: toolbox_python is truthy
