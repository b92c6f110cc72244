---
title: Redis
parser: redis
suite: database
headline: throughput
operations: throughput
warm_up: "{{ keys * (value_size + 300) / 2e8 + warm_up }}"
toolbox: postgres_redis
axes: "{{ ['network'] if persistence | default('none') == 'none' else ['storage', 'network'] }}"
server_on: target
ports: ["{{ port }}/tcp"]
# The log has every key once, and then every write: up to 250,000 or 1 GB in a second.
disk: >-
  {{ 0 if persistence | default('none') == 'none'
  else keys * (value_size + 50) + [250000 * (value_size + 50), 10 ** 9] | min * (warm_up + duration) }}
seconds: "{{ 0.2 + keys * (value_size + 300) / 2e8 + warm_up + duration }}"
memory: "{{ keys * (value_size * 5 // 4 + 80) + clients * (2 * value_size + 2 ** 16) + 64 * 2 ** 20 }}"
parameters:
  keys: {least: 1, most: 2000000000, smoke: 10000}
  value_size: {is_size: true, least: 1, most: 1048576, smoke: 4k}
  persistence: {when: "{{ test != 'read_only' }}"}
  clients: {least: 1, most: 10000, smoke: 50}
  client_threads: {least: 1, most: 256, smoke: 4, auto: "{{ [machine.client_cpus, clients, 4] | min }}"}
  warm_up: {is_duration: true, has_fractions: true, least: 0, most: 86400, smoke: 0.5}
  duration: {is_duration: true, has_fractions: true, least: 0.1, most: 86400, smoke: 1}
  port: {least: 1, most: 65535}
checks:
  - that: "{{ client_threads <= clients }}"
    otherwise: each of the client_threads needs a connection, so there must be at least as many clients.
