---
- name: Look for the engine
  layercost.lab.docker_engine_info:
    docker_host: "{{ docker_network_docker_host }}"
  register: __docker_network_docker

- name: Bring the networks to the state {{ docker_network_state }}
  ansible.builtin.include_tasks:
    file: "{{ docker_network_state }}.yml"
    apply:
      module_defaults:
        group/community.docker.docker:
          docker_host: "{{ docker_network_docker_host }}"
