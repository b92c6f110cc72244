---
description: >-
  Docker in each guest against Docker on the metal beneath it, after Mavridis and Karatza (2018): LINPACK, STREAM, IOzone
  and netperf. The inventory supplies the hypervisors and the guest systems. It departs from the study in five ways.
  Rounds are interleaved. LINPACK and STREAM are our own programs. STREAM's 2.3 GB are taken as the total of its three
  arrays, so that they fit a guest on an 8 GB host. netperf uses the link that there is, and not one of 100 Mbit/s.
  IOzone writes to a bind mount, so that metal and guests use the same disk wherever Docker keeps its own data.
rounds: 20
turns: false
smoke: {rounds: 2}

stacks:
  - {target: all, runtime: docker, storage: bind, client: auto}

workloads:
  - {benchmark: linpack, size: [200, 2000, 8000]}
  - {benchmark: stream, size: 768MB, threads: 1}
  - {benchmark: iozone, size: 100m, direct: false}
  - {benchmark: netperf, test: TCP_STREAM, message_size: [4, 16, 64, 256, 16384]}
  - {benchmark: netperf, test: [TCP_RR, UDP_RR]}
