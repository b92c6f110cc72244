---
- name: Plan
  ansible.builtin.import_playbook: parts/plan_for_hosts.yml
  vars:
    __steps: [benchmark, report]

- name: Measure and report
  ansible.builtin.import_playbook: parts/benchmark.yml
