---
- name: Plan, and start or resume the run
  ansible.builtin.import_playbook: parts/plan_for_boots.yml
  vars:
    experiment_start: true

- name: Measure the stages that the machines have booted
  ansible.builtin.import_playbook: parts/measure_stage.yml

# Plays cannot loop, so this one has every host. With the controller in it, it never loses them all, which would end the
# playbook before the report.
- name: Go on to the machines' other stages
  hosts: "{{ ['localhost'] | union(__later.hosts) if __later.hosts and 'run' in __plan else [] }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  vars:
    __plan: "{{ hostvars['localhost'].experiment_plan | default({}) }}"
    __later: "{{ __plan.later_visits | default({'hosts': []}) }}"
  tasks:
    - name: Visit one stage after another
      ansible.builtin.include_tasks: parts/tasks/visit_if_due.yml
      loop: "{{ range(__later.most) | list }}"
      loop_control:
        loop_var: __visit

- name: Report
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Report, and say what is left to do
      when: not ansible_check_mode
      block:
        - name: Note the stages that wait for another boot
          layercost.lab.stage:
            run: "{{ experiment_plan.run.path }}"
            tried: "{{ experiment_plan.tried }}"
            state: ended
          register: __ended
          when: experiment_plan.asked is truthy

        - name: Write the report
          ansible.builtin.import_role:
            name: layercost.lab.report
          vars:
            report_run: "{{ experiment_plan.run.path }}"
            report_samples: ""
            report_baseline: ""
            report_require_complete: true

      always:
        - name: Say how to go on
          layercost.lab.display:
            msg: "{{ __ended.advice }}"
          when: __ended.advice | default('') is truthy
