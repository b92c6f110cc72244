---
# Ends a run on the controller. With --tags report there is none, and it reports on the resumed run or on the latest.
- name: Report, and say what is left to do
  block:
    - name: Note the stages that wait for another boot
      layercost.lab.stage:
        run: "{{ experiment_run.path }}"
        tried: "{{ experiment_plan.tried }}"
        state: ended
      register: __ended
      when: experiment_run is truthy and experiment_plan.asked is truthy

    - name: Write the report
      ansible.builtin.include_role:
        name: layercost.lab.report
      vars:
        report_run: "{{ experiment_run.path | default(experiment_resume) | default(layercost_resume) | default(layercost_run) | default('') }}"
        report_samples: ""
        report_baseline: ""
        report_require_complete: "{{ experiment_run is truthy }}"
      when: "'report' in __checked.steps"

    - name: Fail if the run is incomplete, also without a report
      layercost.lab.report:
        run: "{{ experiment_run.path }}"
        only_count: true
      register: __counted
      failed_when: not __counted.complete
      when: experiment_run is truthy and 'report' not in __checked.steps

  always:
    - name: Say how to go on
      layercost.lab.display:
        msg: "{{ __ended.advice }}"
      when: __ended.advice | default('') is truthy
