---
- name: Write and print the report
  layercost.lab.report:
    run: "{{ report_run }}"
    samples: "{{ report_samples }}"
    baseline: "{{ report_baseline }}"
    margin_pct: "{{ report_margin_pct }}"
    results_dir: "{{ report_results_dir }}"
    pages: "{{ report_pages }}"
    details: "{{ report_details }}"
  register: __report_result

- name: Fail if the run is incomplete
  ansible.builtin.fail:
    msg: >-
      Of {{ __report_result.trials.planned }} trials, {{ __report_result.trials.failed }} failed
      and {{ __report_result.trials.not_run }} did not run. The report above lists them.
      To run them, add -e layercost_resume={{ __report_result.run | quote }}
  when:
    - report_require_complete | bool
    - not __report_result.complete
