---
- name: Run the benchmark once
  ansible.builtin.include_role:
    name: layercost.lab.experiment
    tasks_from: alone
  vars:
    experiment_benchmark: rising_load

- name: Keep its samples
  ansible.builtin.set_fact:
    bench_rising_load_samples: "{{ experiment_result.samples | default([]) }}"
