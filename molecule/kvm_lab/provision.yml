---
- name: Provision the scenario's experiment
  ansible.builtin.import_playbook: layercost.lab.provision
