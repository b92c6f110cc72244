---
description: >-
  What Docker costs, in under five minutes: native against its storage and network variants, on every target. The stacks
  take turns at small operations, and each workload gets the rounds that its noise calls for.
rounds: {min: 10, max: 60, precision_pct: 1, time_budget: 265}

stacks:
  - {target: all, runtime: native, client: auto}
  - target: all
    runtime: docker
    storage: [layer, volume, bind, data_container]
    network: [host, nat]
    client: auto

workloads:
  - {benchmark: linpack, name: linpack, size: 200, duration: 0.15}
  - {benchmark: linpack, name: linpack-multicore, size: 500, threads: 0, duration: 0.2}
  - {benchmark: stream, name: stream, size: 64m, repeats: 4}
  - {benchmark: probe, name: probe, test: [syscall, context_switch, page_fault, fork_exec], duration: 0.15}
  - {benchmark: probe, name: probe, test: [file_create, direct_read, fsync], size: 8m, duration: 0.15}
  - {benchmark: probe, name: probe, test: [tcp_rr, tcp_stream, tcp_connect], duration: 0.15}
