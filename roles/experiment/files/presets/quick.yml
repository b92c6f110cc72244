---
description: >-
  What Docker costs, in under five minutes: native against its storage and network variants, on every target. The stacks
  take turns at small operations, and each workload gets the rounds that its noise calls for.
# With a wider interval, a cost of a little over 1% would be neither within the margin of 2% nor surely above zero.
rounds: {min: 10, max: 60, precision_pct: 0.8, time_budget: 270}

stacks:
  - {target: all, runtime: native, client: auto}
  - target: all
    runtime: docker
    storage: [layer, volume, bind, data_container]
    network: [host, nat]
    client: auto

# Starting the containers takes about half of a round, so the noisier operations are timed for longer in each.
# A stream's noise is that of its connection, and only more rounds lessen it.
workloads:
  - {benchmark: linpack, name: linpack, size: 200, duration: 0.15}
  - {benchmark: linpack, name: linpack-multicore, size: 800, threads: 0, duration: 0.3}
  - {benchmark: stream, name: stream, threads: 1, repeats: 4}
  - {benchmark: probe, name: syscall, test: syscall, duration: 0.05}
  - {benchmark: probe, name: context_switch, test: context_switch, duration: 0.1}
  - {benchmark: probe, name: page_fault, test: page_fault, duration: 0.1}
  - {benchmark: probe, name: file_create, test: file_create, duration: 0.15}
  - {benchmark: probe, name: direct_read, test: direct_read, size: 8m, duration: 0.3}
  - {benchmark: probe, name: fsync, test: fsync, duration: 0.4}
  - {benchmark: probe, name: tcp_rr, test: tcp_rr, duration: 0.25}
  - {benchmark: probe, name: tcp_stream, test: tcp_stream, duration: 0.1}
  - {benchmark: probe, name: tcp_connect, test: tcp_connect, duration: 0.3}
