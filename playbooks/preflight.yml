---
- name: Plan
  ansible.builtin.import_playbook: parts/plan_for_hosts.yml
  vars:
    __steps: [preflight]

- name: Check the hosts, and stop at any problem
  ansible.builtin.import_playbook: parts/preflight.yml
