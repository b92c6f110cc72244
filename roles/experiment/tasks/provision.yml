---
- name: Put the toolboxes on the host
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
  vars:
    toolbox_families: "{{ experiment_host.toolboxes }}"
    toolbox_workload_images: "{{ experiment_host.images }}"
    toolbox_files: "{{ experiment_host.files.values() | list }}"
    toolbox_state_dir: "{{ experiment_host.state_dir }}"
    toolbox_docker_hosts: "{{ experiment_host.daemons | map(attribute='docker_host') }}"

- name: Make the storage variants
  ansible.builtin.include_role:
    name: layercost.lab.docker_storage
  vars:
    docker_storage_variants: "{{ __experiment_daemon.storage }}"
    docker_storage_docker_host: "{{ __experiment_daemon.docker_host }}"
    docker_storage_image: "{{ toolbox_installed[__experiment_daemon.toolboxes[0]].image | default('') }}"
    docker_storage_bind_dir: "{{ experiment_host.data_dir }}/layercost-work"
  loop: "{{ experiment_host.daemons | selectattr('storage') }}"
  loop_control: &daemon
    loop_var: __experiment_daemon
    label: "{{ __experiment_daemon.docker_host }}"

- name: Make the network variants
  ansible.builtin.include_role:
    name: layercost.lab.docker_network
  vars:
    docker_network_variants: "{{ __experiment_daemon.networks }}"
    docker_network_docker_host: "{{ __experiment_daemon.docker_host }}"
  loop: "{{ experiment_host.daemons | selectattr('networks') }}"
  loop_control: *daemon
