---
- name: Find out what the host has
  when: __toolbox_python_found | default({}) is falsy
  block:
    - name: Look for Python
      layercost.lab.toolbox_python_info:
        state_dir: "{{ toolbox_state_dir }}"
      register: __toolbox_python_probe

    - name: Remember the answer
      ansible.builtin.set_fact:
        __toolbox_python_found: "{{ __toolbox_python_probe.python }}"

- name: Bring the toolbox's Python
  ansible.builtin.include_tasks: python_ship.yml
  when: __toolbox_python_chosen is falsy

# This fact outranks a task's own variables, so it is not set where Ansible would pick the same interpreter.
- name: Have later tasks use it
  when: __toolbox_python_for_later_tasks not in ['', __toolbox_python_found.in_use]
  block:
    - name: Set the interpreter
      ansible.builtin.set_fact:
        ansible_python_interpreter: "{{ __toolbox_python_for_later_tasks }}"

    - name: Refuse an interpreter that cannot be replaced
      ansible.builtin.fail:
        msg: >-
          {{ inventory_hostname }} must use {{ __toolbox_python_for_later_tasks }}, but an extra variable or a role's parameter
          holds ansible_python_interpreter at {{ ansible_python_interpreter }}. Set it in the inventory, or not at all.
      when: ansible_python_interpreter != __toolbox_python_for_later_tasks

- name: Tell later roles which Python it is
  ansible.builtin.set_fact:
    toolbox_python: "{{ __toolbox_python_chosen }}"
    # The fact holds this call's answer, so earlier calls count only if they had the same.
    __toolbox_python_served: "{{ (__toolbox_python_served | default([]) if __toolbox_python_is_same else []) + [__toolbox_python_request] }}"
  vars:
    __toolbox_python_is_same: "{{ toolbox_python | default('') == __toolbox_python_chosen }}"
