---
- name: Plan, and start or resume the run
  ansible.builtin.import_playbook: parts/plan_for_boots.yml
  vars:
    experiment_start: true

- name: Measure the stages that the machines have booted
  ansible.builtin.import_playbook: parts/measure_stage.yml

- name: End the first stages
  hosts: localhost
  gather_facts: false
  become: false
  tasks:
    - name: Leave the plays below without hosts, unless a machine has more stages
      ansible.builtin.set_fact:
        experiment_plan: "{{ experiment_plan | combine({'plays': {}, 'run': __run}) }}"
      vars:
        __run: "{{ experiment_plan.run | default({}) | combine({'hosts': [], 'targets': []}) }}"

# Plays cannot loop. A machine that starts in its hypervisor has the most to come: Linux, the hypervisor, and Linux again.
- name: Go on to the second stages
  ansible.builtin.import_playbook: parts/next_stage.yml

- name: Go on to the third stages
  ansible.builtin.import_playbook: parts/next_stage.yml

- name: Go on to the fourth stages
  ansible.builtin.import_playbook: parts/next_stage.yml

- name: Report
  hosts: localhost
  gather_facts: false
  become: false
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
