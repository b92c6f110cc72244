---
- name: End the trials
  ansible.builtin.import_tasks: cleanup.yml

- name: Remove what each runtime has of the lab
  ansible.builtin.include_role:
    name: layercost.lab.{{ __experiment_runtime_role }}
    tasks_from: lab_absent
  loop: "{{ experiment_cleanup.runtime_roles }}"
  loop_control:
    loop_var: __experiment_runtime_role

- name: Remove the toolboxes
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
  vars:
    toolbox_state: absent
    toolbox_state_dir: "{{ experiment_cleanup.host.state_dir }}"
    toolbox_docker_hosts: []
