---
- name: Check that the toolbox can be made
  ansible.builtin.assert:
    that:
      - __toolbox_family in __toolbox_recipes or __toolbox_family in __toolbox_images
      - __toolbox_machine in __toolbox_architectures
    fail_msg: >-
      There is no toolbox '{{ __toolbox_family }}' for {{ __toolbox_machine }}.
      Families: {{ __toolbox_recipes | union(__toolbox_images) | sort | join(', ') }}.
      Architectures: {{ __toolbox_architectures | join(', ') }}.
    quiet: true

- name: Get the toolbox on the controller
  ansible.builtin.import_tasks: build.yml

# In check mode a toolbox that is not built yet has no name to look for.
- name: Put the toolbox on the host
  layercost.lab.toolbox_install:
    state_dir: "{{ toolbox_state_dir }}"
    archive: "{{ __toolbox_cached.archive }}"
    sha256: "{{ __toolbox_cached.sha256 }}"
  register: __toolbox_installed
  when: __toolbox_cached is not changed

- name: Make an image of it
  layercost.lab.docker_toolbox_image:
    docker_hosts: "{{ toolbox_docker_hosts }}"
    paths: ["{{ __toolbox_installed.path }}"]
  when: toolbox_docker_hosts is truthy and __toolbox_installed is not skipped

- name: Tell later roles what the toolbox is called
  ansible.builtin.set_fact:
    toolbox_installed: "{{ toolbox_installed | default({}) | combine({__toolbox_family: __toolbox_facts}) }}"
  vars:
    __toolbox_facts:
      path: "{{ __toolbox_installed.path }}"
      image: "{{ __toolbox_installed.image }}"
  when: __toolbox_installed is not skipped
