---
- name: Remove what the role made
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.docker_storage
      docker_storage_state: absent
