---
- name: Look for the engine
  layercost.lab.docker_engine_info:
    docker_host: "{{ docker_storage_docker_host }}"
  register: __docker_storage_docker

- name: Bring the storage to the state {{ docker_storage_state }}
  ansible.builtin.include_tasks:
    file: "{{ docker_storage_state }}.yml"
    apply:
      module_defaults:
        group/community.docker.docker:
          docker_host: "{{ docker_storage_docker_host }}"
