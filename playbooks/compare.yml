---
- name: Compare a run with an earlier one, or with budgets
  hosts: localhost
  gather_facts: false
  become: false
  roles:
    - layercost.lab.compare
