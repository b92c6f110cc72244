---
- name: Give the host a private Docker daemon, as `make run` does
  hosts: rusty
  gather_facts: false
  become: true
  become_method: layercost.lab.sudo
  roles:
    - role: layercost.lab.local_lab
      local_lab_netns: lctest-inner
      local_lab_address: 10.213.9.10
      local_lab_docker: true
