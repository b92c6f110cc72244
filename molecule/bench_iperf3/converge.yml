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
    - role: layercost.lab.bench_iperf3
      bench_iperf3_clients: 3
      bench_iperf3_rate_mbit: 50
      bench_iperf3_duration: 1
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_iperf3_samples | selectattr('metric', 'eq', 'throughput') | length == 4
