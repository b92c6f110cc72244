---
title: MongoDB
parser: ycsb
suite: database
headline: throughput
work: "{{ 'fixed' if operations else 'timed' }}"
operations: "{{ 'operations' if operations else 'throughput' }}"
warm_up: "{{ warm_up }}"
toolbox: mongodb
axes: [storage, network]
server_on: target
ports: ["{{ port }}/tcp"]
data:
  from: [size]
  # While loading, there are also three or more journal files of 100 MB.
  size: "{{ size * 3 // 2 + [size, 3 * 2 ** 30] | min + 320 * 2 ** 20 }}"
  seconds: "{{ 8 + size / 1.5e7 }}"
# A changed page is written to a new place, so the files can double. The journal grows between checkpoints.
disk: "{{ size * 3 + (320 + [8 * (warm_up + (duration if operations == 0 else operations // 2000)), 2048] | min) * 2 ** 20 }}"
seconds: "{{ 3 + warm_up + (duration if operations == 0 else operations / 2000) }}"
memory: "{{ [cache_size, 4 * size] | min * 5 // 4 + (350 + 2 * threads) * 2 ** 20 }}"
parameters:
  size: {is_size: true, least: 100000, most: 1000000000000, smoke: 5MB}
  threads: {least: 1, most: 1024, smoke: 4, auto: "{{ [[machine.cpus, 8] | max, 1024] | min }}"}
  cache_size: {is_size: true, least: 268435456, most: 4398046511104, smoke: 256m}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 1}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1, when: "{{ operations == 0 }}"}
  operations: {least: 0, most: 2000000000, smoke: 500}
  port: {least: 1, most: 65535}
