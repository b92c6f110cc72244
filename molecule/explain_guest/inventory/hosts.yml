---
all:
  vars:
    # The copy of the guest gets the subnet's last address.
    kvm_lab_further_addresses: [10.214.0.254]
    layercost_experiment:
      stacks:
        - {target: vm, runtime: [docker, podman, lxc]}
      workloads:
        - {benchmark: probe}

lab_guests:
  hosts:
    vm: {guest_os: debian_local, guest_boot_timeout: 20m, guest_address: 10.214.0.11, guest_memory: 2g, guest_disk_size: 3g}
