---
title: >-
  {{ {'cpu': 'prime numbers', 'memory': 'memory access', 'fileio': 'file I/O'}[test] }} (sysbench)
parser: sysbench
toolbox: system
suite: "{{ {'cpu': 'cpu' if threads == 1 else 'multicore', 'memory': 'memory', 'fileio': 'disk'}[test] }}"
headline: throughput
operations: throughput
axes: "{{ ['storage'] if test == 'fileio' else [] }}"
drop_caches: "{{ test == 'fileio' }}"
cached: "{{ ['*'] if test == 'fileio' and not direct and mode in ['seqrd', 'rndrd', 'rndrw'] else [] }}"
# The files are laid out at 300 MB/s.
seconds: "{{ duration + size | default(0) / 3e8 }}"
disk: "{{ size | default(0) }}"
memory: "{{ 32 * 2 ** 20 + threads * block_size | default(0) }}"
direct_io: "{{ test == 'fileio' and direct }}"
parameters:
  threads: {least: 0, most: 4096, smoke: 8, auto: "{{ machine.cpus }}"}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1}
  max_prime: {least: 100, most: 10000000, smoke: 10000, when: "{{ test == 'cpu' }}"}
  block_size: {is_size: true, least: 1024, most: 68719476736, smoke: 4m, when: "{{ test == 'memory' }}"}
  operation: {when: "{{ test == 'memory' }}"}
  access: {when: "{{ test == 'memory' }}"}
  size: {is_size: true, least: 1048576, most: 17592186044416, smoke: 16m, when: "{{ test == 'fileio' }}"}
  mode: {when: "{{ test == 'fileio' }}"}
  direct: {when: "{{ test == 'fileio' }}"}
checks:
  - that: "{{ test != 'memory' or 2 ** 36 % block_size == 0 }}"
    otherwise: block_size must be a power of two.
  - that: "{{ test != 'fileio' or size % 2 ** 20 == 0 }}"
    otherwise: size must be a whole number of MiB, as in 100m.
