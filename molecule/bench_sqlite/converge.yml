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
    - role: layercost.lab.bench_sqlite
      bench_sqlite_rows: 200
      bench_sqlite_reads: 5000
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_sqlite_samples | selectattr('metric', 'eq', 'insert_rate') | length == 6
