---
- name: Check the variables and the command line
  ansible.builtin.import_playbook: parts/check_variables.yml
  vars:
    __limit: with_controller
    __contacts_hosts: false

- name: Report on a run, or on a file of samples
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: report
  roles:
    - layercost.lab.report
