---
- name: Remove the host
  hosts: local
  gather_facts: false
  become: true
  environment:
    DOCKER_HOST: "{{ layercost_docker_host }}"
  tasks:
    - name: Remove its container
      community.docker.docker_container:
        name: lctest-rusty
        force_kill: true
        keep_volumes: false
        state: absent

    - name: Remove its image
      community.docker.docker_image_remove:
        name: lctest-rusty

    - name: Remove its files
      layercost.lab.owned_directory:
        path: "{{ layercost_data_dir }}/layercost-rusty"
        state: absent
