---
trend_runs: "{{ layercost_runs | default([]) }}"
trend_results_dir: "{{ layercost_results_dir | default('results') }}"
trend_output_dir: ""
trend_allow_damaged: false
