---
- name: Do without sudo on Hyper-V and ESXi
  hosts: "{{ groups.lab_hyperv | default([]) + groups.lab_esxi | default([]) }}"
  gather_facts: false
  tasks:
    # As a fact, it also holds for the tasks that guests delegate to their host.
    - name: Stay the user who logged in
      ansible.builtin.set_fact:
        ansible_become: false
