---
- name: Give each scratch root an engine
  hosts: converged
  gather_facts: false
  become: true
  roles:
    - layercost.lab.docker_engine
