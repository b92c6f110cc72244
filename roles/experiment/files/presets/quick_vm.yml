---
description: >-
  A first look at a lab with a guest: the stacks of `classic`, with sizes so small that an emulated guest gets through them.
  Its figures are indicative and not for publishing.
indicative: true
rounds: 3

stacks:
  - {target: all, runtime: native, client: auto}
  - target: all
    runtime: docker
    storage: [layer, volume, bind, data_container]
    network: [host, nat]
    client: auto

workloads:
  - {benchmark: linpack, size: 200}
  - {benchmark: stream, size: 16m, threads: 1, repeats: 3}
  - {benchmark: iozone, size: 8m, direct: true}
  - {benchmark: netperf, test: [TCP_STREAM, TCP_RR], duration: 1}
