---
- name: Check the variables
  ansible.builtin.import_playbook: parts/check_variables.yml

- name: Remove all that the collection made
  hosts: "{{ groups | layercost.lab.lab_groups }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Remove the guests, the hypervisors' resources, and all that trials needed
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: remove_lab
