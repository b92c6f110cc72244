---
experiment_source: "{{ layercost_experiment | default('') }}"
experiment_scale: "{{ layercost_scale | default('') }}"
experiment_rounds: "{{ layercost_rounds | default('') }}"
experiment_seed: "{{ layercost_seed | default('') }}"
experiment_resume: "{{ layercost_resume | default('') }}"
experiment_results_dir: "{{ layercost_results_dir | default('results') }}"
experiment_benchmark_paths: "{{ layercost_benchmark_paths | default([]) }}"
experiment_lease_wait: "{{ layercost_lease_wait | default(3600) }}"
experiment_ended_run: "{{ layercost_ended_run | default('') }}"
experiment_start: false
experiment_stack: "{{ layercost_stack | default({}) }}"
