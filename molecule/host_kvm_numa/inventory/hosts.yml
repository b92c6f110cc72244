---
all:
  vars:
    numa_nodes: "2"
    layercost_experiment:
      stacks:
        - {target: [xenbox, wide, ref], runtime: native}
      workloads:
        - {benchmark: linpack, size: 100, threads: 0}
      rounds: 1
      turns: false

lab_kvm:
  hosts:
    xenbox:

lab_guests:
  hosts:
    wide: {guest_cpus: "", guest_memory: 1g}
    ref:
      guest_os: reference
      guest_cpus: ""
      guest_memory: 1g
      guest_boot_timeout: 30m
      guest_image: ""
      guest_kernel: ""
      guest_initrd: ""
      guest_kernel_args: ""
