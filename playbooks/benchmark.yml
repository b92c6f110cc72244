---
- name: Plan, and start or resume the run
  ansible.builtin.import_playbook: plan.yml
  vars:
    experiment_start: true

- name: Observe the hosts
  hosts: "{{ hostvars['localhost'].experiment_plan.run.hosts | default([]) }}"
  gather_facts: false
  become: true
  tasks:
    - name: Record each environment
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: observe
      vars:
        experiment_run: "{{ hostvars['localhost'].experiment_plan.run }}"

- name: Run the trials, each machine at its own pace
  hosts: "{{ hostvars['localhost'].experiment_plan.run.targets | default([]) }}"
  gather_facts: false
  become: true
  strategy: host_pinned
  tasks:
    - name: Run each machine's trials
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: trials
      vars:
        experiment_run: "{{ hostvars['localhost'].experiment_plan.run }}"

- name: Report
  hosts: localhost
  gather_facts: false
  become: false
  roles:
    - role: layercost.lab.report
      vars:
        report_run: "{{ experiment_plan.run.path }}"
        report_samples: ""
        report_baseline: ""
        report_require_complete: true
      when: not ansible_check_mode
