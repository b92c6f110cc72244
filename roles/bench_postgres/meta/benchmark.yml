---
title: PostgreSQL
parser: postgres
suite: database
headline: throughput
operations: throughput
# A warm-up until steady mostly runs three times, and at most eight.
warm_up: "{{ (3 if until_steady | default(false) else 1) * warm_up }}"
toolbox: postgres_redis
axes: [storage, network]
server_on: target
ports: ["{{ port }}/tcp"]
data:
  from: [rows]
  # While loading, there are also three databases of catalogs and some log, and the index is sorted on disk.
  size: "{{ rows * 190 + 80 * 2 ** 20 }}"
  seconds: "{{ 2 + rows / 400000 }}"
# The log can pass its limit by a few files. The history and the accounts grow by up to a few MB a second.
disk: "{{ rows * 190 + log_size + (80 + 4 * ((8 if until_steady | default(false) else 1) * warm_up + duration)) * 2 ** 20 }}"
seconds: "{{ 0.5 + (3 if until_steady | default(false) else 1) * warm_up + duration }}"
memory: "{{ buffer_size * 21 // 20 + (64 + 4 * threads) * 2 ** 20 }}"
parameters:
  rows: {least: 100000, most: 2000000000, smoke: 100000, auto: "{{ 200000 * [machine.cpus, 10] | max }}"}
  buffer_size: {is_size: true, least: 16777216, most: 4398046511104, smoke: 32m}
  log_size: {is_size: true, least: 33554432, most: 549755813888, smoke: 256m}
  threads: {least: 1, most: 1000, smoke: 4, auto: "{{ [[machine.cpus, 8] | max, 1000] | min }}"}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 1}
  until_steady: {smoke: false, when: "{{ warm_up > 0 }}"}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1}
  port: {least: 1, most: 65535}
checks:
  - that: "{{ rows % 100000 == 0 }}"
    otherwise: pgbench makes accounts in branches of 100000, so rows must be a multiple of that.
  - that: "{{ buffer_size % 2 ** 20 == 0 and log_size % 2 ** 20 == 0 }}"
    otherwise: PostgreSQL would round them, so write buffer_size and log_size with m or g, as in 128m.
