---
title: file writes (Bonnie++)
parser: bonnie
parser_options: {needs: block_write}
toolbox: system
suite: disk
headline: block_write
work: fixed
has_phases: true
in_step: [block_write]
axes: [storage]
drop_caches: true
cached: "{{ ['*_stat*'] + ([] if direct else ['block_read*', 'rewrite*', 'seeks*']) }}"
# Four passes at 500 MB/s, with a cost for each call, and six operations on each small file.
seconds: >-
  {{ 5 + 4 * size * (2e-9 + (1e-4 if direct else 2e-6) / block_size) + files * (4e-3 if fsync else 2e-4) }}
disk: "{{ size + 512 * files }}"
memory: "{{ 32 * 2 ** 20 + 1024 * files }}"
direct_io: "{{ direct }}"
parameters:
  size: {is_size: true, least: 16777216, most: 1099511627776, smoke: 256m}
  # Bonnie++ gives no rate for a test under half a second. Small blocks make a small file last that long.
  block_size: {is_size: true, least: 256, most: 1048576, smoke: 256}
  # Those blocks are too small for direct I/O.
  direct: {smoke: false}
  files: {least: 0, most: 104857600, smoke: 1024}
checks:
  - that: "{{ size % 2 ** 20 == 0 }}"
    otherwise: size must be a whole number of MiB, as in 100m.
  - that: "{{ 2 ** 20 % block_size == 0 }}"
    otherwise: block_size must be a power of two.
  - that: "{{ files % 1024 == 0 }}"
    otherwise: Bonnie++ counts files in units of 1024, so files must be a multiple of that.
  - that: "{{ not direct or block_size >= 4096 }}"
    otherwise: direct I/O needs a block_size of at least 4k.
