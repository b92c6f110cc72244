---
- name: Find or pull the user's image
  community.docker.docker_image_pull:
    name: "{{ __toolbox_images[__toolbox_family] }}"
    pull: not_present
    docker_host: "{{ toolbox_images_docker_host }}"
  register: __toolbox_image
  become: true
  when: __toolbox_family in __toolbox_images

# Check mode asks without building, so that a warm cache needs no root on the controller.
- name: Look for the toolbox in the cache
  layercost.lab.toolbox_build: &build
    family: "{{ __toolbox_family }}"
    architecture: "{{ __toolbox_architectures[__toolbox_machine] }}"
    cache_dir: "{{ toolbox_cache_dir | expanduser }}"
    suite: "{{ toolbox_suite }}"
    mirror: "{{ toolbox_mirror }}"
    packages: "{{ __toolbox_recipes[__toolbox_family].packages | default([]) }}"
    build_packages: "{{ __toolbox_recipes[__toolbox_family].build_packages | default([]) }}"
    programs: "{{ __toolbox_recipes[__toolbox_family].programs | default([]) }}"
    parts: "{{ __toolbox_recipes[__toolbox_family].parts | default([]) }}"
    repositories: "{{ __toolbox_shipped_repositories | combine(toolbox_repositories) }}"
    python_only: "{{ __toolbox_recipes[__toolbox_family].python_only | default(false) }}"
    image: "{{ __toolbox_image.image.Id | default(omit) }}"
    docker_host: "{{ toolbox_images_docker_host }}"
  register: __toolbox_cached
  check_mode: true
  become: false

- name: Fill the cache
  when: __toolbox_cached is changed and not ansible_check_mode
  block:
    - name: Make the cache directory
      ansible.builtin.file:
        path: "{{ toolbox_cache_dir | expanduser }}"
        state: directory
        mode: "0755"
      become: false

    - name: Install the builder
      ansible.builtin.apt:
        name: "{{ ['mmdebstrap', 'debian-archive-keyring'] + (__toolbox_emulators if __toolbox_is_foreign else []) }}"
        install_recommends: false
        update_cache: true
        cache_valid_time: 86400
      become: true
      throttle: 1
      when: __toolbox_is_foreign or __toolbox_builder_files is not all

    - name: Say what takes the time
      layercost.lab.announce:
        msg: "{{ inventory_hostname }}: waiting for the toolbox {{ __toolbox_family }}, which is built once, in a minute or two."

    - name: Build the toolbox
      layercost.lab.toolbox_build: *build
      register: __toolbox_built
      become: true
