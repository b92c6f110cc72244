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
    - role: layercost.lab.bench_mysql
      bench_mysql_rows: 2000
      bench_mysql_tables: 2
      bench_mysql_buffer_size: 32m
      bench_mysql_log_size: 16m
      bench_mysql_threads: 4
      bench_mysql_warm_up: 1
      bench_mysql_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_mysql_samples | selectattr('metric', 'eq', 'throughput') | length == 6
