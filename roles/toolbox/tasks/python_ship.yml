---
- name: Provide the family python
  ansible.builtin.include_tasks: family.yml
  vars:
    __toolbox_family: python
    __toolbox_machine: "{{ __toolbox_python_found.machine }}"
    toolbox_docker_hosts: []

- name: See that it starts
  when: not ansible_check_mode
  block:
    - name: Start the toolbox's Python
      layercost.lab.toolbox_python_info:
        state_dir: "{{ toolbox_state_dir }}"
        require_launcher: true
      register: __toolbox_python_probe

    - name: Remember where it is
      ansible.builtin.set_fact:
        __toolbox_python_found: "{{ __toolbox_python_found | combine({'launcher': __toolbox_python_probe.python.launcher}) }}"
