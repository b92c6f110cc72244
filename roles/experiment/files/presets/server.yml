---
description: >-
  What each layer costs on a server with many cores and a fast drive: every resource both one request at a time, where a
  layer's latency shows, and at full load. Sizes and threads follow from the machine. It takes hours.
rounds: 10
smoke: {rounds: 2}

stacks:
  - {target: all, runtime: native}
  - {target: all, runtime: docker, storage: [layer, bind], network: [host, nat]}

workloads:
  - {benchmark: linpack, threads: [1, 0]}
  - {benchmark: stream}
  - {benchmark: probe, test: [random_access, syscall]}
  - {benchmark: fio, name: fio-latency, pattern: randread}
  - {benchmark: fio, name: fio-full, pattern: [randread, randwrite], depth: 32, jobs: 4}
  - {benchmark: fio, name: fio-sync, pattern: randwrite, sync: true}
  - {benchmark: netperf, test: [TCP_RR, TCP_CRR, UDP_STREAM]}
  - {benchmark: iperf3}
  - {benchmark: mysql}
  - {benchmark: http}
