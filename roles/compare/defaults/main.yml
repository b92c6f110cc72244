---
compare_before: "{{ layercost_before | default('') }}"
compare_after: "{{ layercost_after | default(layercost_results_dir | default('results') ~ '/latest') }}"
compare_budgets: "{{ layercost_budgets | default([]) }}"
compare_threshold_pct: 2
compare_metrics: headline
compare_gate_raw: false
compare_strict: false
compare_junit: ""
