---
- name: Run the benchmark alone, natively and in Docker
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      instances: [1, 2]
      baseline: {runtime: native, instances: 1}
  roles:
    - role: layercost.lab.bench_idle
      bench_idle_settle: 1
      bench_idle_duration: 2
