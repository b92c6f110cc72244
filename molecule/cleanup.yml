---
# Shared by the scenarios that run trials.
- name: Remove what provisioning and trials left, and keep the lab
  hosts: lab_local
  gather_facts: false
  become: true
  tasks:
    - name: Run the role's teardown
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: teardown
