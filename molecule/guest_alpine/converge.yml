---
- name: Provide KVM
  hosts: remote
  gather_facts: false
  become: true
  roles:
    - layercost.lab.host_kvm

- name: Provide the guest
  hosts: vm
  gather_facts: false
  become: true
  roles:
    - layercost.lab.guest
