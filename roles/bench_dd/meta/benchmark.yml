---
title: "{{ 'file writes (dd)' if test == 'disk' else 'hashing (dd)' }}"
parser: dd
parser_options: {size: "{{ size }}"}
suite: "{{ test }}"
headline: throughput
work: fixed
operations: bytes
axes: "{{ ['storage'] if test == 'disk' else [] }}"
drop_caches: "{{ test == 'disk' }}"
# At 300 MB/s, and a microsecond for each block. Preparing the source takes twice as long.
seconds: "{{ size / 3e8 * (3 if source == 'prepared' else 1) + size / block_size * 1e-6 }}"
warm_up: "{{ size / 1.5e8 if source == 'prepared' else 0 }}"
disk: "{{ (size if test == 'disk' else 0) + (size if source == 'prepared' else 0) }}"
memory: "{{ 16 * 2 ** 20 + block_size + (size if source == 'prepared' else 0) }}"
parameters:
  size: {is_size: true, least: 65536, most: 17592186044416, smoke: 64m}
  block_size: {is_size: true, least: 512, most: 1073741824, smoke: 16m}
