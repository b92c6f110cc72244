---
- name: Run the benchmark alone, natively and in Docker
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
  roles:
    - role: layercost.lab.bench_stream
      bench_stream_size: 64m
      bench_stream_repeats: 5
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_stream_samples | selectattr('metric', 'eq', 'triad') | length == 2
