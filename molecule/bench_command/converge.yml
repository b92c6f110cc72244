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
    - role: layercost.lab.bench_command
      bench_command_uses_storage: true
      bench_command_load: |
        echo 41 > number
        od -An -N4 -tu4 /dev/urandom > witness
      bench_command_warm_up: sleep 1
      bench_command_command: |
        echo $(($(cat number) + 1)) > next && mv next number
        sleep 0.2
        echo "number: $(cat number)"
        echo "{\"data\": [{\"witness\": $(cat witness)}]}"
      bench_command_metrics:
        number: {pattern: 'number: (\d+)', unit: count, better: higher}
        witness: {json: "data[0].witness", unit: count, better: none}
  post_tasks:
    - name: Check that the role hands its samples to the play
      ansible.builtin.assert:
        that: bench_command_samples | selectattr('metric', 'eq', 'time') | length == 6
