---
- name: Run the benchmark alone, natively and in Docker
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
  roles:
    - role: layercost.lab.bench_java
      bench_java_duration: 0
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_java_samples | selectattr('metric', 'eq', 'composite') | length == 2
