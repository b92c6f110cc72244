---
- name: Check that the host has a namespace
  ansible.builtin.assert:
    that: local_lab_netns is truthy
    fail_msg: Set layercost_netns (or local_lab_netns) for {{ inventory_hostname }}.
    quiet: true

- name: Bring the lab host to the state {{ local_lab_state }}
  ansible.builtin.include_tasks: "{{ local_lab_state }}.yml"
