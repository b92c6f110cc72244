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
    - role: layercost.lab.bench_fio
      bench_fio_size: 4m
      bench_fio_jobs: 2
      bench_fio_depth: 4
      bench_fio_warm_up: 1
      bench_fio_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_fio_samples | selectattr('metric', 'eq', 'iops') | length == 6
