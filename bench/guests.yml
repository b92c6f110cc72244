---
# Two guests for molecule/kvm_lab, with a CPU each so that two cores can boot them side by side.
all:
  vars:
    stand_in_name: busybox
    layercost_experiment:
      stacks:
        - {target: kvm1, runtime: docker, storage: [layer, volume, bind, data_container], client: gen}
        - {target: [kvm1, lab_guests], runtime: native, client: gen}
      workloads:
        - {benchmark: [iozone, netperf]}

lab_guests:
  vars:
    guest_os: alpine
    guest_cpus: 1
    guest_memory: 1g
  hosts:
    # The default size, since a reset makes the data disk anew.
    one: {guest_address: 10.214.0.11, guest_disk_size: 16g}
    two: {guest_address: 10.214.0.12, guest_disk_size: 16g}

stand_ins:
  children:
    lab_guests:
