---
all:
  vars:
    stand_in_name: busybox
    layercost_experiment:
      stacks:
        - {spread: {over: lab_guests}, runtime: native}
      workloads:
        - {benchmark: startup}

lab_guests:
  vars:
    guest_os: alpine
    guest_cpus: 1
  hosts:
    left: {guest_address: 10.214.0.11}
    right: {guest_address: 10.214.0.12}

stand_ins:
  children:
    lab_guests:
