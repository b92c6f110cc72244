---
- name: Remove what the engine has of ours
  when: __docker_storage_docker.engine != 'none'
  block:
    - name: List what has our label
      ansible.builtin.import_tasks: list_owned.yml

    - name: Remove the data container
      community.docker.docker_container:
        name: "{{ item }}"
        keep_volumes: false
        state: absent
      loop: "{{ __docker_storage_owned.containers | map(attribute='Id') }}"

    - name: Remove the volumes
      community.docker.docker_volume:
        name: "{{ item }}"
        state: absent
      loop: "{{ __docker_storage_owned.volumes | map(attribute='Name') }}"

- name: Remove the bind directory
  layercost.lab.owned_directory:
    path: "{{ docker_storage_bind_dir }}"
    state: absent
