---
- name: Provision
  ansible.builtin.import_playbook: provision.yml

- name: Measure and report
  ansible.builtin.import_playbook: benchmark.yml
