---
all:
  vars:
    stand_in_name: busybox
    layercost_experiment:
      stacks:
        - target: [kvm1, vm]
          runtime: [native, docker]
          storage: [layer, volume, bind, data_container, tmpfs]
          suites: [disk]
        - {target: [kvm1, vm], runtime: native, client: gen, suites: [network]}
      workloads:
        - {benchmark: iozone, size: 1m}
        - {benchmark: netperf, test: TCP_RR, duration: 1}
      rounds: 1

lab_guests:
  hosts:
    # One CPU, which leaves the other to the rest of `make test`.
    vm: {guest_os: alpine, guest_cpus: 1, guest_address: 10.214.0.11}

stand_ins:
  hosts:
    vm:
