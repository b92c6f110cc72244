---
# In check mode, an earlier role may not have made the engine or the image yet.
- name: Check that the engine answers
  ansible.builtin.assert:
    that: __docker_storage_docker.engine != 'none' or ansible_check_mode
    fail_msg: No Docker engine answers at {{ docker_storage_docker_host }}.
    quiet: true

- name: Check the data container's image
  when: "'data_container' in docker_storage_variants"
  block:
    - name: Check that an image is named
      ansible.builtin.assert:
        that: docker_storage_image is truthy
        fail_msg: The variant data_container needs docker_storage_image.
        quiet: true

    - name: Look for the image
      community.docker.docker_image_info:
        name: ["{{ docker_storage_image }}"]
      register: __docker_storage_image
      when: __docker_storage_docker.engine != 'none'

    - name: Check that the engine has the image
      ansible.builtin.assert:
        that: ansible_check_mode or __docker_storage_image.images is truthy
        fail_msg: The engine at {{ docker_storage_docker_host }} lacks the image {{ docker_storage_image }}, and the role never pulls.
        quiet: true

- name: Check that the names are free or ours
  when: __docker_storage_docker.engine != 'none'
  block:
    - name: List what has our names
      community.docker.docker_host_info:
        volumes: true
        volumes_filters: {name: layercost-}
        containers: true
        containers_all: true
        containers_filters: {name: layercost-}
      register: __docker_storage_named

    - name: List what has our label
      ansible.builtin.import_tasks: list_owned.yml

    - name: Refuse a foreign volume
      ansible.builtin.fail:
        msg: The volume {{ item }} exists without the label {{ __docker_storage_label_filter.label }}, so it is not the lab's. Remove it yourself.
      loop: "{{ __docker_storage_volumes }}"
      when:
        - item in __docker_storage_named.volumes | map(attribute='Name')
        - item not in __docker_storage_owned.volumes | map(attribute='Name')

    - name: Refuse a foreign container
      ansible.builtin.fail:
        msg: The container {{ item }} exists without the label {{ __docker_storage_label_filter.label }}, so it is not the lab's. Rename or remove it.
      loop: "{{ __docker_storage_containers }}"
      when:
        - ('/' ~ item) in __docker_storage_named.containers | map(attribute='Names') | flatten
        - ('/' ~ item) not in __docker_storage_owned.containers | map(attribute='Names') | flatten
