---
- name: Make the guests' directory
  ansible.builtin.file:
    path: "{{ layercost_data_dir }}/layercost-toys"
    state: directory
    mode: "0700"

- name: Say that the host takes guests
  ansible.builtin.set_fact:
    host_toy_hypervisor:
      docker_socket: "{{ host_toy_docker_socket }}"
