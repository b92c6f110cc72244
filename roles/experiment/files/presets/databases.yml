---
description: >-
  Databases under 1 to 150 threads, in Docker on every target against Docker on metal, after Mavridis and Karatza (2018).
  It departs from the study in four ways. Rounds are interleaved. MariaDB stands for MySQL. YCSB has a binding of our own.
  The steps between 1 and 150 threads are our choice.
rounds: 20
smoke: {rounds: 2}

stacks:
  - {target: all, runtime: docker, storage: bind}

workloads:
  - benchmark: mysql
    name: mysql
    rows: 20000000
    buffer_size: [128m, 2g, 4g, 6g]
    threads: &threads [1, 10, 50, 100, 150]
    log_size: 96m
    distribution: special
    until_steady: false
    warm_up: 60
    duration: 60
  - {benchmark: mongodb, name: mongodb, size: 5GB, workload: [a, b, c, f], threads: *threads, journal: false, warm_up: 60, duration: 60}
