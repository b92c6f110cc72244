---
- name: Remove what the engine has of ours
  when: __docker_network_docker.engine != 'none'
  block:
    - name: List what has our label
      ansible.builtin.import_tasks: list_owned.yml

    - name: Remove the networks
      community.docker.docker_network:
        name: "{{ item.Id }}"
        state: absent
      loop: "{{ __docker_network_owned.networks }}"
      loop_control:
        label: "{{ item.Name }}"
