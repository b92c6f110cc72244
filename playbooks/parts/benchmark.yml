---
- name: Start or resume the run
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: benchmark
  tasks:
    - name: Make the run's directory, or take it over
      ansible.builtin.include_role:
        name: layercost.lab.experiment
      vars:
        experiment_start: true

- name: Observe the hosts
  hosts: "{{ ['localhost'] | union(experiment_run.hosts | default([])) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: benchmark
  vars: &run
    experiment_run: "{{ hostvars['localhost'].experiment_plan.run | default({}) }}"
  tasks:
    - name: Observe
      ansible.builtin.import_tasks: tasks/observe.yml
      when: experiment_run is truthy

- name: Run the trials, each machine at its own pace
  hosts: "{{ experiment_run.targets | default(['localhost'], true) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  strategy: host_pinned
  tags: benchmark
  vars: *run
  tasks:
    - name: Run each machine's trials
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: trials
      when: inventory_hostname in experiment_run.targets | default([])

# Plays cannot loop, so this one has every host. With the controller in it, it never loses them all, which would end the
# playbook before the report.
- name: Finish the run, and report
  hosts: "{{ ['localhost'] + hostvars['localhost'].experiment_plan.all_hosts | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  vars: *run
  tasks:
    - name: Go on to the machines' other stages
      ansible.builtin.include_tasks:
        file: tasks/visit_if_due.yml
        apply:
          tags: benchmark
      loop: "{{ range(hostvars['localhost'].experiment_plan.most_visits if experiment_run else 0) | list }}"
      loop_control:
        loop_var: __visit
      tags: benchmark

    - name: Tell the hosts that the run is over
      layercost.lab.unmark_run:
        run: "{{ experiment_run.path }}"
      when: __experiment_observed.ready is defined
      tags: benchmark

    - name: Report on the controller
      ansible.builtin.include_tasks:
        file: tasks/report.yml
        apply:
          become: false
          tags: always
      # In check mode, no run was started.
      when: inventory_hostname == 'localhost' and (experiment_run is truthy or 'benchmark' not in __checked.steps)
      tags: always
