---
- name: Read the recipe of debian_local
  ansible.builtin.include_vars: built.yml

- name: Get the image on the controller
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  block:
    # Check mode asks without building, so that a warm cache needs no root on the controller.
    - name: Look for the image in the cache
      layercost.lab.guest_image_build: &build
        name: debian_local
        architecture: "{{ guest_cloud_guest.architecture }}"
        cache_dir: "{{ guest_cloud_guest.cache_dir | expanduser }}"
        suite: "{{ __guest_cloud_suite }}"
        mirror: "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"
        packages: "{{ __guest_cloud_packages }}"
        files: "{{ __guest_cloud_files }}"
        commands: "{{ __guest_cloud_commands }}"
      register: __guest_cloud_cached
      check_mode: true
      become: false

    - name: Fill the cache
      when: __guest_cloud_cached is changed and not ansible_check_mode
      block:
        - name: Make the cache directory
          ansible.builtin.file:
            path: "{{ guest_cloud_guest.cache_dir | expanduser }}"
            state: directory
            mode: "{{ 'u+rwx' if guest_cloud_guest.cache_dir | expanduser is directory else '0700' }}"
          become: false

        - name: Install the builder
          ansible.builtin.apt:
            name: "{{ ['debian-archive-keyring', 'e2fsprogs', 'mmdebstrap', 'qemu-utils'] + __guest_cloud_emulators }}"
            install_recommends: false
            update_cache: true
            cache_valid_time: 86400
          become: true
          throttle: 1
          when: __guest_cloud_emulators != [] or __guest_cloud_builder_files is not all

        - name: Say what takes the time
          layercost.lab.display:
            msg: "{{ inventory_hostname }}: waiting for the image debian_local, which is built once, in about two minutes."

        - name: Build the image
          layercost.lab.guest_image_build: *build
          register: __guest_cloud_fresh
          become: true

- name: Say where the image is
  ansible.builtin.set_fact:
    __guest_cloud_built:
      disk: "{{ __guest_cloud_found.disk | default(none) }}"
      kernel: "{{ __guest_cloud_found.kernel | default(none) }}"
      initrd: "{{ __guest_cloud_found.initrd | default(none) }}"
      kernel_args: "{{ __guest_cloud_cached.kernel_args }} {{ __guest_cloud_kernel_args }}"
      release: "{{ __guest_cloud_release }}"
  vars:
    __guest_cloud_found: "{{ __guest_cloud_fresh if __guest_cloud_cached is changed else __guest_cloud_cached }}"
