---
- name: List the networks with our label
  community.docker.docker_host_info:
    networks: true
    networks_filters: "{{ __docker_network_label_filter }}"
  register: __docker_network_owned
