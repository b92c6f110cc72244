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

    - name: Provide the user's files
      layercost.lab.toolbox_file:
        state_dir: "{{ toolbox_state_dir }}"
        path: "{{ __toolbox_file }}"
      loop: "{{ toolbox_files }}"
      loop_control:
        loop_var: __toolbox_file

- name: Take the toolboxes away
  when: toolbox_state == 'absent'
  block:
    - name: Remove their images
      layercost.lab.docker_toolbox_image:
        state: absent
        docker_hosts: "{{ toolbox_docker_hosts }}"
      when: toolbox_docker_hosts is truthy

    - name: Remove the toolboxes
      layercost.lab.toolbox_install:
        state: absent
        state_dir: "{{ toolbox_state_dir }}"

    - name: Stop using the toolbox's Python
      ansible.builtin.set_fact:
        ansible_python_interpreter: "{{ __toolbox_python_found.setting }}"
      when:
        - __toolbox_python_found.launcher | default('') is truthy
        - __toolbox_python_found.launcher == ansible_python_interpreter | default('')

    - name: Forget which Python the host has
      ansible.builtin.set_fact:
        toolbox_python: ""
        __toolbox_python_found: {}
        __toolbox_python_served: []
