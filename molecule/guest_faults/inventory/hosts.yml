---
all:
  vars:
    stand_in_name: busybox
    layercost_benchmark_paths: ["{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/tests/roles"]
    layercost_experiment:
      stacks:
        - {target: [kvm1, vm], runtime: native}
      workloads:
        - {benchmark: script, measure: sleep 8}
      rounds: 2
      time_limit: 30

lab_guests:
  hosts:
    vm: {guest_os: alpine, guest_cpus: 1, guest_address: 10.214.0.11}

stand_ins:
  hosts:
    vm:
