---
- name: Run the benchmark alone, natively and on two network variants
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      network: [host, nat]
      client: client
  roles:
    - role: layercost.lab.bench_http
      bench_http_tool: jmeter
      bench_http_threads: 4
      bench_http_ramp_up: 0
      bench_http_warm_up: 1
      bench_http_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_http_samples | selectattr('metric', 'eq', 'throughput') | length == 3
