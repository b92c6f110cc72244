---
# Check mode asks without building, so that a warm cache needs no root on the controller.
- name: Look for the toolbox in the cache
  layercost.lab.toolbox_build: # noqa: args[module]
  register: __toolbox_cached
  check_mode: true
  become: false
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
