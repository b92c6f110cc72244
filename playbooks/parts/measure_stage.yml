---
- name: Observe the hosts
  hosts: "{{ hostvars['localhost'].experiment_plan.run.hosts | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Record each environment
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: observe
      vars:
        experiment_run: "{{ hostvars['localhost'].experiment_plan.run }}"

- name: Run the trials, each machine at its own pace
  hosts: "{{ hostvars['localhost'].experiment_plan.run.targets | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  strategy: host_pinned
  tasks:
    - name: Run each machine's trials
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: trials
      vars:
        experiment_run: "{{ hostvars['localhost'].experiment_plan.run }}"
