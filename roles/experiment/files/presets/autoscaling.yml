---
description: >-
  The trading application as a Deployment behind a Service, under a load that rises in three steps: the Horizontal Pod
  Autoscaler with 1 to 4 replicas, against 1 and 4 fixed ones, after Ambrosino, Fioccola, Canonico and Ventre. It departs
  from the study in four ways. The application is ours, since theirs is proprietary. The load is three rates in place of 1
  to 3 JMeter threads, which would slow down with the server. Fixed numbers of replicas run too, in interleaved rounds. The
  replicas' size and the autoscaler's settings are our own.
rounds: 10
smoke: {rounds: 1}
baseline: {replicas: 4}

stacks:
  - target: lab_kubernetes
    runtime: kubernetes
    limits: {cpus: 0.5}
    replicas: [4, 1, {min: 1, max: 4, cpu_pct: 50}]

workloads:
  - {benchmark: rising_load}
