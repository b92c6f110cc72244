---
description: >-
  iperf3 with 1 to 5 clients between pods on one node, on two nodes of one machine, and on two machines, after Ambrosino,
  Fioccola, Canonico and Ventre. It departs from the study in two ways. Rounds are interleaved. The clients share one pod.
rounds: 10

stacks:
  - {target: lab_kubernetes, runtime: kubernetes, placement: [same_node, same_machine, other_machine], optional: true}

workloads:
  - {benchmark: iperf3, clients: [1, 2, 3, 4, 5], duration: 10}
