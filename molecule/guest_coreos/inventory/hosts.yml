---
all:
  vars:
    stand_in_name: ignition
    layercost_experiment:
      stacks:
        - {target: core, runtime: native}
      workloads:
        - {benchmark: iozone, size: 1m}
      rounds: 1

lab_guests:
  hosts:
    core: {guest_os: fedora_coreos, guest_address: 10.214.0.11}

stand_ins:
  hosts:
    core:
