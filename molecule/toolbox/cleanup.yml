---
- name: Remove the toolboxes
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.toolbox
      toolbox_state: absent
      toolbox_docker_hosts: ["{{ layercost_docker_host }}"]
