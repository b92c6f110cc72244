---
- name: Choose what the machine runs
  hosts: lab_xen
  gather_facts: false
  become: true
  tasks:
    - name: Boot it
      ansible.builtin.include_role:
        name: layercost.lab.host_xen
        tasks_from: boot
