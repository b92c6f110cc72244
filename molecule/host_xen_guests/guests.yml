---
- name: Make dom0 ready
  hosts: xenbox
  gather_facts: false
  become: true
  roles:
    - layercost.lab.host_xen

- name: Provide the guests
  hosts: "{{ xen_guests | default('hvm,pv') }}"
  gather_facts: false
  become: true
  roles:
    - layercost.lab.guest
