---
- name: Provide the toolboxes
  when: toolbox_state == 'present'
  block:
    - name: Read the host's architecture
      ansible.builtin.raw: uname -m
      register: __toolbox_uname
      changed_when: false
      check_mode: false

    - name: Provide each family
      ansible.builtin.include_tasks: family.yml
      loop: "{{ toolbox_families }}"
      loop_control:
        loop_var: __toolbox_family

- name: Remove the toolboxes
  layercost.lab.toolbox_install:
    state: absent
    state_dir: "{{ toolbox_state_dir }}"
    docker_hosts: "{{ toolbox_docker_hosts }}"
  when: toolbox_state == 'absent'
