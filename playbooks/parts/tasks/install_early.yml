---
- name: Make sure that the host has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python

- name: Install the hypervisor, and leave the default boot as it is
  ansible.builtin.include_role:
    name: layercost.lab.{{ hostvars['localhost'].experiment_plan.early_installs[inventory_hostname] }}
    tasks_from: lab_install
