---
- name: Start one plain Debian
  ansible.builtin.import_playbook: ../kubernetes/prepare.yml
  vars:
    booted: [node1]

- name: Provide the guests' image
  hosts: localhost
  gather_facts: false
  become: true
  vars_files: [../kubernetes/lab.yml, ../../roles/guest_cloud/vars/built.yml]
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Build debian_local with what a node would install, since the guests have no route out
      layercost.lab.guest_image_build:
        name: stand_in_node
        cache_dir: "{{ '~/.cache/layercost' | expanduser }}"
        suite: "{{ __guest_cloud_suite }}"
        mirror: "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"
        packages: "{{ __guest_cloud_packages + ['containernetworking-plugins'] }}"
        files: "{{ __guest_cloud_files }}"
        commands: "{{ __guest_cloud_commands }}"
      register: image

    - name: Link its files
      ansible.builtin.file:
        src: "{{ image[item].path }}"
        dest: "{{ directory }}/guest.{{ item }}"
        state: link
      loop: [disk, kernel, initrd]

    - name: Keep its kernel's arguments
      ansible.builtin.copy:
        # As for the other stand-ins, without what only slows an emulated guest.
        content: >-
          {{ image.kernel_args }} {{ __guest_cloud_kernel_args }}
          mitigations=off norandmaps init_on_alloc=0 cryptomgr.notests
        dest: "{{ directory }}/guest.args"
        mode: "0644"
