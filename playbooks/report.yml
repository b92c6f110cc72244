---
- name: Report on a run, or on a file of samples
  hosts: localhost
  gather_facts: false
  become: false
  roles:
    - layercost.lab.report
