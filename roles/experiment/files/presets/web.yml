---
description: >-
  Apache in each guest against Apache in a container on metal with the same CPUs and memory, after Cui Zheng (Lund
  University). JMeter starts 1,000 to 10,000 threads within a second, each with one request. It departs from the study in
  two ways. Rounds are interleaved. JMeter runs on a host of lab_clients, since it saturated the study's own machine.
rounds: 10
smoke: {rounds: 2}
baseline: {runtime: docker, limits: like_guests}

stacks:
  - {target: lab_metal, runtime: docker, limits: like_guests, client: auto}
  - {target: lab_guests, runtime: native, client: auto}

workloads:
  - {benchmark: http, tool: jmeter, threads: [1000, 5000, 7000, 10000], ramp_up: 1, requests: 1}
