---
- name: Make two hosts side by side
  hosts: own_lab
  gather_facts: false
  become: true
  roles:
    - layercost.lab.local_lab
