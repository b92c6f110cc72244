---
description: >-
  Databases on a bind mount, a volume and a data container, on every target, after Mavridis and Karatza (2018). The
  baseline is the bind mount on metal. It departs from the study in six ways. Rounds are interleaved. MariaDB stands for
  MySQL. YCSB has a binding of our own. MongoDB gets MySQL's 40 rounds. The container's layer is added, since the other
  three take one path through the kernel. MongoDB also runs with its journal, without which it hardly meets the storage.
rounds: 40

stacks:
  - {target: all, runtime: docker, storage: [bind, volume, data_container, layer]}

workloads:
  - benchmark: mysql
    name: mysql
    rows: 20000000
    buffer_size: 2g
    threads: 50
    log_size: 96m
    distribution: special
    until_steady: false
    warm_up: 60
    duration: 60
  - {benchmark: mongodb, name: mongodb, size: 5GB, workload: a, threads: 50, journal: [false, true], warm_up: 60, duration: 60}
