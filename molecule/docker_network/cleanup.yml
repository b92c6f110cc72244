---
- name: Remove what the role made
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.docker_network
      docker_network_state: absent
