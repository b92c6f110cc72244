---
- name: Make each scratch root a KVM host
  hosts: scratch
  gather_facts: false
  become: true
  strategy: free
  roles:
    - role: layercost.lab.local_lab
      when: layercost_netns is defined
    - layercost.lab.host_kvm
