---
- name: Read the recipe of the image
  ansible.builtin.include_vars: built.yml

- name: Make the cache directory
  ansible.builtin.file:
    path: "{{ guest_cloud_guest.cache_dir | expanduser }}"
    state: directory
    mode: "0700"
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: guest_cloud_guest.cache_dir | expanduser is not directory

- name: Get the host's kernel for a reference guest
  ansible.builtin.include_tasks: host_kernel.yml
  when: __guest_cloud_is_reference

- name: Get the image on the controller
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  block:
    # Check mode asks without building, so that a warm cache needs no root on the controller.
    - name: Look for the image in the cache
      layercost.lab.guest_image_build: &build
        name: "{{ guest_cloud_guest.os }}"
        architecture: "{{ guest_cloud_guest.architecture }}"
        cache_dir: "{{ guest_cloud_guest.cache_dir | expanduser }}"
        suite: "{{ __guest_cloud_suite }}"
        mirror: "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"
        packages: "{{ __guest_cloud_packages + __guest_cloud_more_packages }}"
        kernel_archive: "{{ __guest_cloud_kernel_archive if __guest_cloud_is_reference else omit }}"
        files: "{{ __guest_cloud_files }}"
        commands: "{{ __guest_cloud_commands + ([__guest_cloud_disabling] if __guest_cloud_more_packages else []) }}"
      register: __guest_cloud_cached
      check_mode: true
      become: false

    - name: Fill the cache
      when: __guest_cloud_cached is changed and not ansible_check_mode
      block:
        - name: Install the builder
          ansible.builtin.apt:
            name: "{{ ['debian-archive-keyring', 'e2fsprogs', 'mmdebstrap', 'qemu-utils', 'zstd'] + __guest_cloud_emulators }}"
            install_recommends: false
            update_cache: true
            cache_valid_time: 86400
          become: true
          throttle: 1
          when: __guest_cloud_emulators != [] or __guest_cloud_builder_files is not all

        - name: Say what takes the time
          layercost.lab.display:
            msg: "{{ inventory_hostname }}: waiting for the image {{ guest_cloud_guest.os }}, which is built once, in about two minutes."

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
      kernel_args: "{{ [__guest_cloud_cached.kernel_args, __guest_cloud_kernel_args, __guest_cloud_host_args] | select | join(' ') }}"
      release: "{{ __guest_cloud_release }}{{ ', on the kernel of its host' if __guest_cloud_is_reference else '' }}"
  vars:
    __guest_cloud_host_args: "{{ __guest_cloud_kernel.arguments if __guest_cloud_is_reference else '' }}"
    __guest_cloud_found: "{{ __guest_cloud_fresh if __guest_cloud_cached is changed else __guest_cloud_cached }}"
