---
- name: Plan
  ansible.builtin.import_playbook: parts/plan_for_hosts.yml
  vars:
    __steps: [preflight, provision, benchmark, report]

- name: Check the hosts, and stop at any problem
  ansible.builtin.import_playbook: parts/preflight.yml

- name: Provision
  ansible.builtin.import_playbook: parts/provision.yml

- name: Measure and report
  ansible.builtin.import_playbook: parts/benchmark.yml
