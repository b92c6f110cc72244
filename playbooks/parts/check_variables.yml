---
# Begins every playbook. Takes __limit, the rule for --limit, and __steps, the tags that the playbook's steps have.
- name: Check the variables and the command line
  # Any host will do if --limit leaves out the controller.
  hosts: "{{ 'localhost,all' if ansible_limit is defined else 'localhost' }}"
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  any_errors_fatal: true
  tags: always
  tasks:
    - name: Refuse what would be silently ignored # noqa: run-once[task]
      layercost.lab.check_variables:
        benchmark_paths: "{{ experiment_benchmark_paths | default(layercost_benchmark_paths) | default([]) }}"
        results_dir: "{{ experiment_results_dir | default(layercost_results_dir) | default('results') }}"
        limit: "{{ __limit | default('allowed') }}"
        steps: "{{ __steps | default([]) }}"
      delegate_to: localhost
      run_once: true
      register: __checked

    # As a fact, it also holds for the tasks that guests delegate to their host.
    - name: Do without sudo on the hypervisors that have no POSIX shell # noqa: run-once[task]
      ansible.builtin.set_fact:
        ansible_become: false
      delegate_to: "{{ item }}"
      delegate_facts: true
      run_once: true
      loop: "{{ groups | layercost.lab.lab_groups('without_shell') | map('extract', groups) | flatten if __contacts_hosts | default(true) else [] }}"
