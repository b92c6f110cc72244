---
title: >-
  {{ {'read': 'sequential reads', 'write': 'sequential writes', 'readwrite': 'sequential I/O',
  'randread': 'random reads', 'randwrite': 'random writes', 'randrw': 'random I/O'}[pattern] }} (fio)
parser: fio
toolbox: system
suite: disk
headline: "{{ 'iops' if pattern.startswith('rand') else 'throughput' }}"
operations: "{{ 'iops' if pattern.startswith('rand') else 'throughput' }}"
axes: [storage]
drop_caches: true
cached: "{{ [] if direct or pattern in ['write', 'randwrite'] else ['*'] }}"
# The files are laid out at 300 MB/s.
seconds: "{{ warm_up + duration + 1 + jobs * size / 3e8 }}"
warm_up: "{{ warm_up + jobs * size / 3e8 }}"
disk: "{{ jobs * size }}"
memory: "{{ 64 * 2 ** 20 + jobs * (8 * 2 ** 20 + block_size * depth | default(1)) }}"
direct_io: "{{ direct }}"
parameters:
  block_size: {is_size: true, least: 512, most: 67108864, smoke: 1m}
  size: {is_size: true, least: 1048576, most: 17592186044416, smoke: 16m, auto: "{{ 8192 // jobs * 2 ** 20 }}"}
  jobs: {least: 1, most: 256, smoke: 4}
  # Without direct I/O, Linux does each request as it is submitted.
  depth: {least: 1, most: 1024, smoke: 16, when: "{{ engine == 'libaio' and direct }}"}
  read_pct: {least: 1, most: 99, when: "{{ pattern in ['readwrite', 'randrw'] }}"}
  sync: {when: "{{ pattern not in ['read', 'randread'] }}"}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 0}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1}
checks:
  - that: "{{ size % 2 ** 20 == 0 }}"
    otherwise: size must be a whole number of MiB, as in 100m.
  - that: "{{ size >= 4 * block_size }}"
    otherwise: size must be at least four times block_size.
  - that: "{{ not direct or block_size % 4096 == 0 }}"
    otherwise: direct I/O needs a block_size that is a multiple of 4k.
