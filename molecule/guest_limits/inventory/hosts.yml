---
all:
  vars:
    stand_in_name: busybox
    layercost_experiment:
      stacks:
        - {target: vm, runtime: docker}
      workloads:
        - {benchmark: command, command: "true"}

lab_guests:
  hosts:
    vm: {guest_os: alpine, guest_cpus: 1, guest_address: 10.214.0.11}

stand_ins:
  hosts:
    vm:
