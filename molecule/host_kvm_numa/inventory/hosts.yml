---
all:
  vars:
    numa_nodes: "2"
    layercost_experiment:
      stacks:
        - {target: [xenbox, wide], runtime: native}
      workloads:
        - {benchmark: linpack, size: 100, threads: 0}
      rounds: 1
      turns: false

lab_kvm:
  hosts:
    xenbox:

lab_guests:
  hosts:
    wide: {guest_cpus: ""}
