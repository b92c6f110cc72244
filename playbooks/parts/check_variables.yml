---
- name: Check the variables
  # The controller, unless --limit leaves it out.
  hosts: localhost,all
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  any_errors_fatal: true
  tasks:
    - name: Refuse a misspelt variable # noqa: run-once[task]
      layercost.lab.check_variables:
        benchmark_paths: "{{ experiment_benchmark_paths | default(layercost_benchmark_paths) | default([]) }}"
      delegate_to: localhost
      run_once: true
      tags: always
