---
# When nothing has to change, this is the only module that runs on the host.
- name: See what the host has
  layercost.lab.docker_objects_info:
    docker_host: "{{ docker_storage_docker_host }}"
    label: "{{ __docker_storage_label }}"
    image: "{{ docker_storage_image if 'data_container' in docker_storage_variants else omit }}"
    directory: "{{ docker_storage_bind_dir if 'bind' in docker_storage_variants else omit }}"
  register: __docker_storage_found

- name: Check the settings and the engine
  ansible.builtin.import_tasks: check.yml

- name: Make the bind directory
  layercost.lab.owned_directory:
    path: "{{ docker_storage_bind_dir }}"
  when: "'bind' in docker_storage_variants and not __docker_storage_found.directory_exists"

- name: Make the volumes
  community.docker.docker_volume:
    name: "{{ item }}"
    labels: "{{ __docker_storage_labels }}"
  loop: "{{ __docker_storage_volumes | reject('in', __docker_storage_found.volumes | map(attribute='name')) }}"
  when: __docker_storage_found.answers

- name: Create the data container
  community.docker.docker_container:
    name: "{{ __docker_storage_container }}"
    image: "{{ docker_storage_image }}"
    pull: never
    command: ["{{ __docker_storage_container_settings.command }}"]
    network_mode: "{{ __docker_storage_container_settings.network }}"
    volumes: "{{ __docker_storage_container_settings.volumes }}"
    keep_volumes: false
    labels: "{{ __docker_storage_labels }}"
    state: present
  vars:
    __docker_storage_existing: "{{ __docker_storage_found.containers | selectattr('name', '==', __docker_storage_container) }}"
  when:
    - __docker_storage_found.image_id is truthy
    - __docker_storage_container_settings not in __docker_storage_existing | map(attribute='settings')

- name: Record whether the bind directory is on the volumes' filesystem
  ansible.builtin.set_fact:
    docker_storage_bind_on_other_filesystem: "{{ __docker_storage_found.on_other_filesystem | default(false) }}"

- name: Warn that the variants would measure different filesystems
  layercost.lab.display:
    msg: >-
      On {{ inventory_hostname }}, the bind directory {{ docker_storage_bind_dir }} is on another filesystem than
      Docker's volumes in {{ __docker_storage_found.data_root }}.
      A difference between them may come from the disks, and not from Docker.
    warning: true
  when: docker_storage_bind_on_other_filesystem
