---
report_run: "{{ layercost_run | default('') }}"
report_samples: "{{ layercost_samples | default('') }}"
report_baseline: "{{ layercost_baseline | default('') }}"
report_margin_pct: 2.0
report_results_dir: "{{ layercost_results_dir | default('results') }}"
report_require_complete: false
report_pages: true
report_details: "{{ layercost_details | default(false) }}"
