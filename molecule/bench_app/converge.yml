---
- name: Run the benchmark alone, natively and on every storage variant
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      storage: [layer, volume, bind, data_container, tmpfs]
      client: client
  roles:
    - role: layercost.lab.bench_app
      bench_app_accounts: 20
      bench_app_stocks: 10
      bench_app_threads: 4
      bench_app_warm_up: 0
      bench_app_duration: 2
      bench_app_interval: 1
      bench_app_heap: 128m
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_app_samples | selectattr('metric', 'eq', 'throughput') | length == 6
