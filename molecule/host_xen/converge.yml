---
- name: Install Xen under plain Linux
  hosts: xenbox
  gather_facts: false
  become: true
  roles:
    - layercost.lab.host_xen
