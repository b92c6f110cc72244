---
- name: End the trials
  ansible.builtin.import_tasks: cleanup.yml

- name: Remove the storage and network variants
  ansible.builtin.include_role:
    name: "{{ __experiment_role }}"
  vars:
    docker_network_state: absent
    docker_network_docker_host: "{{ experiment_cleanup.host.docker_host }}"
    docker_storage_state: absent
    docker_storage_docker_host: "{{ experiment_cleanup.host.docker_host }}"
  loop: [layercost.lab.docker_storage, layercost.lab.docker_network]
  loop_control:
    loop_var: __experiment_role
  when: experiment_cleanup.has_docker_objects

- name: Remove the toolboxes
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
  vars:
    toolbox_state: absent
    toolbox_state_dir: "{{ experiment_cleanup.host.state_dir }}"
    toolbox_docker_hosts: ["{{ experiment_cleanup.host.docker_host }}"]
