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
        name: lctest-kvm-{{ item }}
        force_kill: true
        state: absent
      loop: "{{ groups['scratch'] }}"

    - name: Remove the image
      community.docker.docker_image_remove:
        name: lctest-kvm-debian

    - name: Remove the packages
      layercost.lab.owned_directory:
        path: "{{ layercost_data_dir }}/layercost-kvm-scratch"
        state: absent
