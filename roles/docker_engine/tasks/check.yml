---
- name: Check that Podman does not stand in for Docker
  ansible.builtin.assert:
    that: "'podman' not in [__docker_engine_before.engine, __docker_engine_before.client]"
    fail_msg: >-
      On {{ inventory_hostname }}, Podman stands in for the command docker or answers at {{ docker_engine_host }}.
      It is not a Docker engine, and the role removes no package: remove podman-docker yourself.
    quiet: true

- name: Check that the engine is not the snap
  ansible.builtin.assert:
    that: __docker_engine_before.data_dir is not match('/var/snap/')
    fail_msg: >-
      On {{ inventory_hostname }}, Docker is the snap, which cannot mount the lab's directories.
      The role removes no package: run `snap remove docker` yourself, and it installs the distribution's.
    quiet: true

- name: Check that an engine may be started
  when: __docker_engine_before.engine == 'none'
  block:
    - name: Check that the system's engine would answer at the Docker host
      ansible.builtin.assert:
        that: docker_engine_host in __docker_engine_system_hosts
        fail_msg: >-
          No engine answers at {{ docker_engine_host }}. Start it yourself:
          the role starts only the system's, at {{ __docker_engine_system_hosts | first }}.
        quiet: true

    - name: Check that nobody would be disturbed without consent
      ansible.builtin.assert:
        that: __docker_engine_before.other_workloads is falsy or docker_engine_allow_disruption | bool
        fail_msg: >-
          {{ inventory_hostname }} runs {{ __docker_engine_before.other_workloads | join(', ') }}.
          A Docker engine changes the firewall when it starts, which can cut them off the network.
          Set layercost_allow_disruption to true to go on.
        quiet: true
