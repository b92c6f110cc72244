---
# For the playbook provision, once the host has its toolboxes. Takes experiment_host.
# In check mode, a toolbox that is not built yet has no entry in toolbox_installed.
- name: Make images of the toolboxes
  layercost.lab.docker_toolbox_image:
    docker_hosts: "{{ experiment_host.runtimes.docker.daemons | map(attribute='docker_host') }}"
    paths: "{{ experiment_host.toolboxes | select('in', __docker_engine_installed) | map('extract', __docker_engine_installed, 'path') }}"
  vars:
    __docker_engine_installed: "{{ toolbox_installed | default({}) }}"

- name: Make the storage variants
  ansible.builtin.include_role:
    name: layercost.lab.docker_storage
  vars:
    docker_storage_variants: "{{ __docker_engine_daemon.storage }}"
    docker_storage_docker_host: "{{ __docker_engine_daemon.docker_host }}"
    docker_storage_image: "{{ toolbox_installed[__docker_engine_daemon.toolboxes[0]].image | default('') }}"
    docker_storage_bind_dir: "{{ experiment_host.data_dir }}/layercost-work"
  loop: "{{ experiment_host.runtimes.docker.daemons | selectattr('storage') }}"
  loop_control: &daemon
    loop_var: __docker_engine_daemon
    label: "{{ __docker_engine_daemon.docker_host }}"

- name: Make the network variants
  ansible.builtin.include_role:
    name: layercost.lab.docker_network
  vars:
    docker_network_variants: "{{ __docker_engine_daemon.networks }}"
    docker_network_docker_host: "{{ __docker_engine_daemon.docker_host }}"
  loop: "{{ experiment_host.runtimes.docker.daemons | selectattr('networks') }}"
  loop_control: *daemon
