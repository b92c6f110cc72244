---
description: >-
  The workloads of the preset `hypervisors`, with its departures from the study, in Docker in each guest. Every guest is
  compared with the first of its host, so the overhead is that of the guest system.
rounds: 20
turns: false
smoke: {rounds: 2}

stacks:
  - {target: lab_guests, runtime: docker, storage: bind, client: auto}

workloads:
  - {benchmark: linpack, size: [200, 2000, 8000]}
  - {benchmark: stream, size: 768MB, threads: 1}
  - {benchmark: iozone, size: 100m, direct: false}
  - {benchmark: netperf, test: TCP_STREAM, message_size: [4, 16, 64, 256, 16384]}
  - {benchmark: netperf, test: [TCP_RR, UDP_RR]}
