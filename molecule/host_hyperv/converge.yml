---
- name: Provide Hyper-V
  hosts: lab_hyperv
  gather_facts: false
  vars:
    layercost_allow_reboot: true
  roles:
    - layercost.lab.host_hyperv

- name: Provide the guests
  hosts: lab_guests
  gather_facts: false
  become: true
  roles:
    - layercost.lab.guest
