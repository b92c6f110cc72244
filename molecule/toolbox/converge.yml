---
- name: Put the toolbox on the host and in its daemon
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.toolbox
      toolbox_docker_hosts: ["{{ layercost_docker_host }}"]
