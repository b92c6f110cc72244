---
- name: Prepare every network variant
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.docker_network
      docker_network_variants: [host, nat, macvlan]
