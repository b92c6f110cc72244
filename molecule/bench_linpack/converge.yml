---
- name: Run the benchmark alone, natively and in Docker
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
  roles:
    - role: layercost.lab.bench_linpack
      bench_linpack_size: 700
      bench_linpack_threads: 2
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_linpack_samples | selectattr('metric', 'eq', 'rate') | length == 2
