---
title: SQLite inserts
parser: sqlite
toolbox: system
suite: disk
headline: insert_rate
work: "{{ 'fixed' if rows else 'timed' }}"
operations: insert_rate
has_phases: true
in_step: [insert_rate]
axes: [storage]
drop_caches: true
cached: [read_rate]
# A commit waits 3 ms for the disk.
seconds: "{{ 1 + (rows * (1e-4 if synchronous == 'off' else 3e-3) or duration) + reads * 1e-5 }}"
# The database, its journal, and the statements. A second holds up to 100,000 commits.
disk: "{{ 8 * 2 ** 20 + 150 * (rows or 100000 * duration) + 64 * reads }}"
memory: "{{ 32 * 2 ** 20 }}"
parameters:
  rows: {least: 0, most: 100000000, smoke: 300}
  duration: {is_duration: true, least: 1, most: 3600, smoke: 1, when: "{{ rows == 0 }}"}
  reads: {least: 1, most: 1000000000, smoke: 20000}
