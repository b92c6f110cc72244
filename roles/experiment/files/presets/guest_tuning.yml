---
description: >-
  What the tuning of a KVM guest saves. Every guest is compared with the first of its host, so give that one the default
  and another `guest_tuning: none`. Pinning and topology show on all CPUs, the I/O thread on the disk, and the NIC's queues
  with several flows.
rounds: 20
smoke: {rounds: 2}

stacks:
  - {target: lab_guests, runtime: native}

workloads:
  - {benchmark: linpack, threads: 0}
  - {benchmark: stream}
  - {benchmark: probe, test: [context_switch, direct_read, fsync, tcp_rr]}
  - {benchmark: fio, depth: 32, jobs: 4}
  - {benchmark: iperf3, clients: 4}
