---
description: >-
  Power at rest and under load, and energy for the same work, after Mavridis and Karatza (2018). It departs from the study
  in five ways. Rounds are interleaved. MariaDB stands for MySQL. YCSB has a binding of our own. Where the study had no
  Docker, its daemon runs with no container. YCSB also does 1,000,000 operations, since 10,000 are over before a wall
  meter has been read often enough.
rounds: 19
smoke: {rounds: 2, instances: 2}

stacks:
  - {target: lab_metal, runtime: native, suites: [idle]}
  - {spread: &guests {over: lab_guests, guests: [1, 2], optional: true}, runtime: native, suites: [idle]}
  - {target: lab_metal, runtime: docker, instances: [1, 6], suites: [idle], baseline: &at_rest {runtime: native, instances: 1}}
  - {spread: *guests, runtime: docker, instances: [1, 6], suites: [idle], baseline: *at_rest}

  - {target: all, runtime: docker, storage: bind, workloads: [mysql-one, mongodb]}
  - {target: lab_metal, runtime: docker, storage: bind, instances: 6, workloads: mysql-six}
  - {spread: *guests, runtime: docker, storage: bind, instances: 6, workloads: mysql-six}

workloads:
  - {benchmark: idle, settle: 5m, duration: 5m}
  - benchmark: mysql
    name: mysql-one
    rows: 20000000
    buffer_size: 2g
    threads: 50
    log_size: 96m
    distribution: special
    until_steady: false
    warm_up: 60
    duration: 60
  # 4 GB for each of the six.
  - benchmark: mysql
    name: mysql-six
    rows: 16000000
    buffer_size: 1g
    threads: 50
    log_size: 96m
    distribution: special
    until_steady: false
    warm_up: 60
    duration: 60
  - {benchmark: mongodb, name: mongodb, size: 5GB, workload: a, threads: 50, journal: false, warm_up: 60, operations: [10000, 1000000]}
