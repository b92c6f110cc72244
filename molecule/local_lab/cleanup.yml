---
- name: Remove the scenario's lab
  hosts: own_lab
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.local_lab
      local_lab_state: absent
