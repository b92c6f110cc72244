---
description: >-
  1 to 6 database containers at once, on metal and dealt in turn over 1, 2 and 3 guests, after Mavridis and Karatza (2018).
  It departs from the study in four ways. Rounds are interleaved. MariaDB stands for MySQL. YCSB has a binding of our own.
  Each container has 1 GB of data, which is our choice.
rounds: 20
smoke: {rounds: 2, instances: 2}

stacks:
  - {target: lab_metal, runtime: docker, storage: bind, instances: &instances [1, 2, 3, 4, 5, 6]}
  - spread: {over: lab_guests, guests: [1, 2, 3], optional: true}
    runtime: docker
    storage: bind
    instances: *instances

workloads:
  - benchmark: mysql
    name: mysql
    rows: 4000000
    buffer_size: 2g
    threads: 50
    log_size: 96m
    distribution: special
    until_steady: false
    warm_up: 60
    duration: 60
  - {benchmark: mongodb, name: mongodb, size: 1GB, workload: a, threads: 50, journal: false, warm_up: 60, duration: 60}
