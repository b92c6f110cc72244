---
title: "{{ 'MySQL' if server == 'mysql' else 'MariaDB' }}"
parser: sysbench
suite: database
headline: throughput
operations: throughput
# A warm-up until steady runs at least twice, and mostly three times.
warm_up: "{{ warm_up * (3 if until_steady | default(false) else 1) }}"
toolbox: "{{ 'mysql' if server == 'mysql' else 'database' }}"
axes: [storage, network]
server_on: target
ports: ["{{ port }}/tcp"]
data:
  from: [server, rows, tables]
  # While loading, there is also a redo log of 96 MB, and the index is sorted on disk. MySQL's own files take 70 MB more.
  size: "{{ rows * 300 + ((230 if server == 'mysql' else 160) + 12 * tables) * 2 ** 20 }}"
  seconds: "{{ (15 if server == 'mysql' else 5) + rows / 50000 }}"
# Undo records and split pages take up to a few MB a second.
disk: >-
  {{ rows * 300 + log_size + 2 ** 20 * ((150 if server == 'mysql' else 80) + 12 * tables
  + 4 * (warm_up * (8 if until_steady | default(false) else 1) + duration)) }}
seconds: "{{ (3 if server == 'mysql' else 1) + warm_up * (3 if until_steady | default(false) else 1) + duration }}"
memory: "{{ buffer_size * 11 // 10 + ((320 if server == 'mysql' else 128) + 3 * threads) * 2 ** 20 }}"
# InnoDB reads past the page cache whatever does not fit its buffer pool.
direct_io: "{{ rows * 250 > buffer_size }}"
parameters:
  rows: {least: 100, most: 2000000000, smoke: 10000}
  tables: {least: 1, most: 500, smoke: 2}
  buffer_size: {is_size: true, least: 16777216, most: 4398046511104, smoke: 32m}
  log_size: {is_size: true, least: 8388608, most: 549755813888, smoke: 16m}
  threads: {least: 1, most: 4096, smoke: 4, auto: "{{ [machine.cpus, 8] | max }}"}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 1}
  until_steady: {smoke: false, when: "{{ warm_up > 0 }}"}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1}
  port: {least: 1, most: 65535}
checks:
  - that: "{{ rows >= 100 * tables }}"
    otherwise: rows counts all tables together, and each needs at least 100.
  - that: "{{ buffer_size % 2 ** 20 == 0 and log_size % 2 ** 20 == 0 }}"
    otherwise: InnoDB would round them, so write buffer_size and log_size with m or g, as in 128m.
  - that: "{{ server != 'mysql' or buffer_size <= 2 ** 30 or buffer_size % 2 ** 23 == 0 }}"
    otherwise: MySQL splits a buffer_size above 1g into eight parts, so it must be a multiple of 8m.
