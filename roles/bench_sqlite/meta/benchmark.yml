---
parser: sqlite
toolbox: system
suite: disk
headline: insert_rate
work: fixed
has_phases: true
axes: [storage]
drop_caches: true
cached: [read_rate]
# A commit waits 3 ms for the disk.
seconds: "{{ 1 + rows * (1e-4 if synchronous == 'off' else 3e-3) + reads * 1e-5 }}"
# The database, its journal, and the statements.
disk: "{{ 8 * 2 ** 20 + 300 * rows + 64 * reads }}"
memory: "{{ 32 * 2 ** 20 }}"
parameters:
  rows: {least: 1, most: 100000000, smoke: 300}
  reads: {least: 1, most: 1000000000, smoke: 20000}
