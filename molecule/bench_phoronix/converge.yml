---
- name: Run a compiled test alone, natively and on every storage variant
  hosts: local
  gather_facts: false
  become: true
  vars:
    layercost_stack:
      runtime: [native, docker]
      storage: [layer, volume, bind, data_container, tmpfs]
  roles:
    - role: layercost.lab.bench_phoronix
      bench_phoronix_source: "{{ lookup('ansible.builtin.env', 'PHORONIX_TEST_SUITE') or playbook_dir ~ '/stand_in' }}"
      bench_phoronix_profiles: "{{ playbook_dir }}/profiles"
      bench_phoronix_test: local/probe-1.0.0
      bench_phoronix_suite: disk
      bench_phoronix_runs: 1
      bench_phoronix_disk: 100m
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_phoronix_samples | selectattr('metric', 'eq', 'result') | length == 6
