---
- name: Compare, and write the result
  layercost.lab.compare:
    before: "{{ compare_before }}"
    after: "{{ compare_after }}"
    budgets: "{{ compare_budgets }}"
    threshold_pct: "{{ compare_threshold_pct }}"
    metrics: "{{ compare_metrics }}"
    gate_raw: "{{ compare_gate_raw }}"
    strict: "{{ compare_strict }}"
    junit: "{{ compare_junit }}"
  register: __compare_result

- name: Fail if a check did
  ansible.builtin.fail:
    msg: "{{ __compare_result.summary }} They are listed above, and in {{ __compare_result.junit }}."
  when: not __compare_result.passed
