---
title: memory bandwidth (STREAM)
parser: stream
suite: memory
headline: triad
work: fixed
has_phases: true
# Every kernel loads the memory alike, and these are of all passes. An instance's best pass may be one that it ran alone.
in_step: [copy, scale, add, triad]
# A pass moves ten arrays' worth, at 20 GB/s.
seconds: "{{ size * (10 * repeats / 2e10 + 1e-9) }}"
memory: "{{ 3 * size }}"
turns:
  seconds: "{{ 0.0003 if threads == 1 else 0.003 }}"
  one_cpu: "{{ threads == 1 }}"
parameters:
  size:
    is_size: true
    least: 65536
    most: 17592186044416
    smoke: 32m
    auto: "{{ [4 * (machine.cache_of_one_cpu if threads == 1 else machine.cache), 64 * 2 ** 20] | max }}"
  threads: {least: 0, most: 4096, auto: "{{ machine.cpus }}"}
  repeats: {least: 2, most: 1000000, smoke: 4}
