---
- name: See what the engine has
  layercost.lab.docker_objects_info:
    docker_host: "{{ docker_storage_docker_host }}"
    label: "{{ __docker_storage_label }}"
  register: __docker_storage_found

- name: Remove the data container
  community.docker.docker_container:
    name: "{{ item }}"
    keep_volumes: false
    state: absent
  loop: "{{ __docker_storage_found.containers | selectattr('is_ours') | map(attribute='id') }}"

- name: Remove the volumes
  community.docker.docker_volume:
    name: "{{ item }}"
    state: absent
  loop: "{{ __docker_storage_found.volumes | selectattr('is_ours') | map(attribute='name') }}"

- name: Remove the bind directory
  layercost.lab.owned_directory:
    path: "{{ docker_storage_bind_dir }}"
    state: absent
