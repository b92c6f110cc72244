---
title: "{{ 'floating point (LINPACK)' if threads == 1 else 'parallel LINPACK' }}"
parser: linpack
suite: "{{ 'cpu' if threads == 1 else 'multicore' }}"
headline: rate
operations: rate
# At 20 GFLOP/s.
seconds: "{{ [duration, size ** 3 / 3e10] | max + 0.1 }}"
memory: "{{ 16 * size ** 2 }}"
turns:
  seconds: "{{ 0.0003 if threads == 1 else 0.003 }}"
  one_cpu: "{{ threads == 1 }}"
parameters:
  size:
    least: 2
    most: 200000
    smoke: 500
    # An element takes 8 bytes. The order is rounded up to hundreds.
    auto: "{{ [(((machine.cache_of_one_cpu if threads == 1 else machine.cache) / 2) ** 0.5 // 100 + 1) | int * 100, 2000] | max }}"
  threads: {least: 0, most: 4096, auto: "{{ machine.cpus }}"}
  duration: {is_duration: true, has_fractions: true, least: 0, most: 86400, smoke: 1}
