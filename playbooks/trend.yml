---
- name: Check the variables and the command line
  ansible.builtin.import_playbook: parts/check_variables.yml
  vars:
    __limit: with_controller
    __contacts_hosts: false

- name: Show each overhead across many runs
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  roles:
    - layercost.lab.trend
