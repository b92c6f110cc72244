---
- name: Make a lab in which Docker starts before libvirt's network
  hosts: own_lab
  gather_facts: false
  become: true
  roles:
    - layercost.lab.local_lab
