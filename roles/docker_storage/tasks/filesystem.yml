---
- name: Find the device of each
  ansible.builtin.command:
    argv: [stat, -L, -c, "%d", --, "{{ docker_storage_bind_dir }}", "{{ __docker_storage_owned.host_info.DockerRootDir }}/volumes"]
    expand_argument_vars: false
  register: __docker_storage_devices
  changed_when: false
  check_mode: false
  # In check mode the directory may be yet to come.
  failed_when: __docker_storage_devices.rc != 0 and not ansible_check_mode
  when: "'bind' in docker_storage_variants and __docker_storage_docker.engine != 'none'"

- name: Record whether they differ
  ansible.builtin.set_fact:
    docker_storage_bind_on_other_filesystem: "{{ __docker_storage_devices.stdout_lines | default([]) | unique | length > 1 }}"

- name: Warn that the variants would measure different filesystems
  layercost.lab.announce:
    msg: >-
      On {{ inventory_hostname }}, the bind directory {{ docker_storage_bind_dir }} is on another filesystem than
      Docker's volumes in {{ __docker_storage_owned.host_info.DockerRootDir }}.
      A difference between them may come from the disks, and not from Docker.
    warning: true
  when: docker_storage_bind_on_other_filesystem
