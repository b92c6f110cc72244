---
- name: Run the benchmark alone, natively and in Docker's layer and volume
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      storage: [layer, volume]
  roles:
    - role: layercost.lab.bench_probe
      bench_probe_test: copy_up
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_probe_samples | selectattr('metric', 'eq', 'wall_time') | length == 3
