---
- name: Plan
  ansible.builtin.import_playbook: parts/plan_for_hosts.yml
  vars:
    __steps: [provision]

- name: Provision
  ansible.builtin.import_playbook: parts/provision.yml
