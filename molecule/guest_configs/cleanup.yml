---
- name: Remove the scenario's files
  hosts: guest_configs[0]
  gather_facts: false
  tasks:
    - name: Remove its directory
      ansible.builtin.file:
        path: "{{ directory }}"
        state: absent
