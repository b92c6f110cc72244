---
- name: Put the toolboxes on the host
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
  vars:
    toolbox_families: "{{ experiment_host.toolboxes }}"
    toolbox_workload_images: "{{ experiment_host.images }}"
    toolbox_files: "{{ experiment_host.files.values() | list }}"
    toolbox_state_dir: "{{ experiment_host.state_dir }}"
    toolbox_docker_hosts: []

- name: Give each runtime what its trials need
  ansible.builtin.include_role:
    name: layercost.lab.{{ __experiment_runtime_role }}
    tasks_from: lab_present
  loop: "{{ experiment_host.runtime_roles }}"
  loop_control:
    loop_var: __experiment_runtime_role
