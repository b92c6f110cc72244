---
- name: Remove the scenario's Debian
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Remove its directory
      layercost.lab.owned_directory:
        path: "{{ hostvars['xenroot']['xen_root_dir'] }}"
        state: absent
