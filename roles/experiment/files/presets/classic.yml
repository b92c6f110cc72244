---
description: >-
  The well-known programs in a few minutes: native against Docker's storage and network variants, on every target. Each
  trial runs whole, for about a second, so its figures are indicative and not for publishing.
indicative: true
rounds: 5
turns: false

stacks:
  - {target: all, runtime: native, client: auto}
  - target: all
    runtime: docker
    storage: [layer, volume, bind, data_container]
    network: [host, nat]
    client: auto

workloads:
  - {benchmark: linpack, size: 2000}
  - {benchmark: stream, size: 256m, threads: 1}
  - {benchmark: iozone, size: 64m, direct: true}
  - {benchmark: netperf, test: [TCP_STREAM, UDP_STREAM], message_size: 16k, duration: 1}
  - {benchmark: netperf, test: [TCP_RR, UDP_RR], duration: 1}
