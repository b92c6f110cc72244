---
- name: List the volumes and containers with our label
  community.docker.docker_host_info:
    volumes: true
    volumes_filters: "{{ __docker_storage_label_filter }}"
    containers: true
    containers_all: true
    containers_filters: "{{ __docker_storage_label_filter }}"
  register: __docker_storage_owned
