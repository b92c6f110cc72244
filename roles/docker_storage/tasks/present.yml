---
- name: Refuse what cannot work
  ansible.builtin.import_tasks: check.yml

- name: Make the bind directory
  layercost.lab.owned_directory:
    path: "{{ docker_storage_bind_dir }}"
  when: "'bind' in docker_storage_variants"

- name: Make the volumes
  community.docker.docker_volume:
    name: "{{ item }}"
    labels: "{{ __docker_storage_labels }}"
  loop: "{{ __docker_storage_volumes }}"
  when: __docker_storage_docker.engine != 'none'

- name: Create the data container
  community.docker.docker_container:
    name: "{{ __docker_storage_container }}"
    image: "{{ docker_storage_image }}"
    pull: never
    # Docker wants a command. No image has this one, so the container cannot be started by mistake.
    command: [/never-run]
    network_mode: none
    volumes: ["{{ __docker_storage_volume_of.data_container }}:/work"]
    keep_volumes: false
    labels: "{{ __docker_storage_labels }}"
    state: present
  when: __docker_storage_image.images | default([]) is truthy

- name: Compare the bind directory's filesystem with the volumes'
  ansible.builtin.import_tasks: filesystem.yml
