---
- name: Read the runs, and write their trend
  layercost.lab.trend:
    runs: "{{ trend_runs }}"
    results_dir: "{{ trend_results_dir }}"
    output_dir: "{{ trend_output_dir }}"
  register: __trend_result

- name: Fail if a run is damaged
  ansible.builtin.fail:
    msg: >-
      The trend leaves out these damaged runs: {{ __trend_result.damaged | join(', ') }}. The causes are listed above.
      Repair or move them, or set trend_allow_damaged=true.
  when: __trend_result.damaged | length > 0 and not trend_allow_damaged | bool
