---
- name: Build the toolbox while the mirror can be reached
  hosts: localhost
  gather_facts: false
  become: true
  tasks:
    - name: Build it, unless the cache has it
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: name
      vars:
        toolbox_families: [core]
        toolbox_architecture: x86_64
