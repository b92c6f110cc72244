---
description: >-
  Metal and a guest, each in eight ways, after Lubomski, Kalinowski and Krawczyk: 16 stacks, and the study's sparse table of
  suites. It departs from the study in five ways. Rounds are interleaved, and every suite has ten. Any hypervisor stands for
  ESXi. The container's layer stands for AUFS. sysbench, STREAM, SciMark, SQLite and IOzone stand for the Phoronix Test
  Suite. A trading application of our own on Tomcat stands for DayTrader on WildFly.
rounds: 10
turns: false
smoke: {rounds: 1}

stacks:
  - {target: all, runtime: native, client: local, suites: &local [cpu, multicore, memory, java, disk, application]}
  - {target: all, runtime: native, client: auto, suites: &remote [network, application]}
  - {target: all, runtime: docker, storage: layer, client: local, suites: *local}
  - {target: all, runtime: docker, storage: bind, client: local, suites: [disk, application]}
  - {target: all, runtime: docker, storage: layer, network: [nat, host], client: auto, suites: *remote}
  - {target: all, runtime: docker, storage: bind, network: [nat, host], client: auto, suites: [application]}

workloads:
  - {benchmark: sysbench, test: cpu, threads: [1, 0]}
  - {benchmark: stream, size: 256m, threads: 1}
  - {benchmark: java, warm_up: false}
  - {benchmark: sqlite, rows: 5000}
  - {benchmark: iozone, size: 1g, direct: false}
  - {benchmark: netperf, test: [TCP_STREAM, UDP_STREAM], message_size: 16k}
  - {benchmark: app, warm_up: 180, duration: 180, interval: 6, collector_threads: 1}
