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
    - role: layercost.lab.bench_sysbench
      bench_sysbench_test: fileio
      bench_sysbench_size: 4m
      bench_sysbench_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_sysbench_samples | selectattr('metric', 'eq', 'throughput') | length == 6
