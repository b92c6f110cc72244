---
- name: Check the hosts
  hosts: "{{ hostvars['localhost'].experiment_plan.to_check | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  # A host whose task fails is listed with the other problems.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  tags: preflight
  tasks:
    - name: Check the login, the hardware, the disks and the software
      layercost.lab.preflight_host:

    - name: Check the ports and addresses
      layercost.lab.preflight_host:
        part: connections

- name: Check the controller, and list the findings
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: preflight
  tasks:
    - name: Check the hosts that build toolboxes and images
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: lab_preflight

    - name: List the findings, and stop at any problem
      layercost.lab.preflight:
        results_dir: "{{ experiment_results_dir | default(layercost_results_dir) | default('results') }}"
        builders: "{{ __toolbox_builders_checked.results | map(attribute='item') }}"
        precedes_run: "{{ __checked.steps != ['preflight'] }}"
