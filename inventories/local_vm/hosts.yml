---
# Adds a guest to the local lab. Use it together with ../local, as `make run-vm` does.
all:
  vars:
    layercost_experiment: quick_vm

lab_kvm:
  hosts:
    local:
      # The lab's client reaches the guest with no NAT between them.
      host_kvm_network: routed
      # KVM where it works. Otherwise the run warns, and its report says "emulated".
      host_kvm_allow_emulation: true

lab_guests:
  hosts:
    vm:
      guest_host: local
      # Built from Debian's packages with Docker inside, since the lab has no route out.
      guest_os: debian_local
      # However much an experiment would want: this is probably your own computer.
      guest_memory: 2g
      guest_disk_size: 4g
      # An emulated first boot takes minutes.
      guest_boot_timeout: 20m
