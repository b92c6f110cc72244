---
- name: Run the benchmark alone, natively and on every network variant
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      network: [host, nat, macvlan]
      client: client
  roles:
    - role: layercost.lab.bench_netperf
      bench_netperf_test: UDP_RR
      bench_netperf_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_netperf_samples | selectattr('metric', 'eq', 'transaction_rate') | length == 4
