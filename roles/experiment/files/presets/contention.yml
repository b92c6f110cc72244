---
description: >-
  1, 3, 5 and 10 containers at once on every target, each against one container there, after Ambrosino, Fioccola, Canonico
  and Ventre: dd writes 1 GiB of zeros, and hashes 1 GiB of random bytes. It departs from the study in three ways. Rounds
  are interleaved. Docker stands for Kubernetes where a target is no node. Memory use is the whole machine's.
rounds: 10
baseline: {instances: 1}

stacks:
  - {target: all, runtime: auto, instances: [1, 3, 5, 10]}

workloads:
  - {benchmark: dd, test: [disk, cpu], source: kernel, size: 1g}
