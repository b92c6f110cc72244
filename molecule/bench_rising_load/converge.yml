---
- name: Run the benchmark alone, natively and in Docker
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack: {runtime: [native, docker], client: client}
  roles:
    - role: layercost.lab.bench_rising_load
      bench_rising_load_rate: 20
      bench_rising_load_peak_rate: 100
      bench_rising_load_step_duration: 2
      bench_rising_load_interval: 1
      bench_rising_load_timeout: 10
      bench_rising_load_warm_up: 1
      bench_rising_load_accounts: 20
      bench_rising_load_stocks: 10
      bench_rising_load_heap: 128m
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_rising_load_samples | selectattr('metric', 'eq', 'throughput') | length == 2
