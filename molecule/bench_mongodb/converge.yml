---
- name: Run the benchmark alone, natively and on every storage variant
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      storage: [layer, volume, bind, data_container, tmpfs]
  roles:
    - role: layercost.lab.bench_mongodb
      bench_mongodb_size: 2MB
      bench_mongodb_cache_size: 256m
      bench_mongodb_threads: 4
      bench_mongodb_warm_up: 1
      bench_mongodb_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_mongodb_samples | selectattr('metric', 'eq', 'throughput') | length == 6
