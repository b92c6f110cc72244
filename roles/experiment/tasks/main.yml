---
- name: Plan the experiment
  layercost.lab.plan:
    experiment: "{{ experiment_source }}"
    scale: "{{ experiment_scale }}"
    rounds: "{{ experiment_rounds }}"
    seed: "{{ experiment_seed }}"
    resume: "{{ experiment_resume }}"
    results_dir: "{{ experiment_results_dir }}"
    benchmark_paths: "{{ experiment_benchmark_paths }}"
    explains: "{{ __experiment_explains | default('') }}"
    start: "{{ experiment_start }}"
    asks_hosts: "{{ __experiment_asks_hosts | default(false) }}"
    for_preflight: "{{ __experiment_for_preflight | default(false) }}"
    shown: "{{ experiment_plan.digest | default('') }}"
  register: experiment_plan
