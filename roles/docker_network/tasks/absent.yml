---
- name: See what the engine has
  layercost.lab.docker_objects_info:
    docker_host: "{{ docker_network_docker_host }}"
    label: "{{ __docker_network_label }}"
  register: __docker_network_found

- name: Remove the networks
  community.docker.docker_network:
    name: "{{ item.id }}"
    state: absent
  loop: "{{ __docker_network_found.networks | selectattr('is_ours') }}"
  loop_control:
    label: "{{ item.name }}"
