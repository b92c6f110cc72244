---
- name: Remove the scratch roots
  hosts: local
  gather_facts: false
  become: true
  module_defaults:
    group/community.docker.docker:
      docker_host: "{{ layercost_docker_host }}"
  tasks:
    - name: Remove the containers
      community.docker.docker_container:
        name: lctest-{{ item }}
        force_kill: true
        keep_volumes: false
        state: absent
      loop: "{{ groups['scratch'] + ['builder'] }}"

    - name: Remove the images
      community.docker.docker_image_remove:
        name: "{{ item }}"
      loop: [lctest-stand-in, lctest-debian]

    - name: Remove the packages
      layercost.lab.owned_directory:
        path: "{{ layercost_data_dir }}/layercost-scratch"
        state: absent
