---
- name: Check the variables
  ansible.builtin.import_playbook: parts/check_variables.yml

- name: Check the command line
  ansible.builtin.import_playbook: parts/require_controller.yml

- name: Report on a run, or on a file of samples
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  roles:
    - layercost.lab.report
