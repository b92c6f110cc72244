---
# For the playbook teardown, once the trials' containers are gone. Takes experiment_cleanup. Docker itself stays.
- name: Remove the storage and network variants
  ansible.builtin.include_role:
    name: "{{ __docker_engine_role }}"
  vars:
    docker_network_state: absent
    docker_network_docker_host: "{{ experiment_cleanup.host.docker_host }}"
    docker_storage_state: absent
    docker_storage_docker_host: "{{ experiment_cleanup.host.docker_host }}"
  loop: [layercost.lab.docker_storage, layercost.lab.docker_network]
  loop_control:
    loop_var: __docker_engine_role
  when: experiment_cleanup.runtimes.docker.has_objects

- name: Remove the toolboxes' images
  layercost.lab.docker_toolbox_image:
    state: absent
    docker_hosts: ["{{ experiment_cleanup.host.docker_host }}"]
