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
    - role: layercost.lab.bench_bonnie
      bench_bonnie_size: 256m
      bench_bonnie_block_size: 256
      bench_bonnie_direct: false
      bench_bonnie_files: 1024
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_bonnie_samples | selectattr('metric', 'eq', 'block_write') | length == 6
