---
- name: Install Xen under plain Linux
  hosts: lab_xen
  gather_facts: false
  become: true
  roles:
    - layercost.lab.host_xen
