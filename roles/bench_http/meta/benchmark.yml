---
title: web requests (Apache)
toolbox: web
parser: "{{ tool }}"
suite: application
# A fixed number of requests ends with the ramp-up, which then decides the throughput.
headline: "{{ 'latency_mean' if tool == 'jmeter' and requests > 0 else 'throughput' }}"
work: "{{ 'fixed' if tool == 'jmeter' and requests > 0 else 'timed' }}"
operations: "{{ 'samples' if tool == 'jmeter' and requests > 0 else 'throughput' }}"
warm_up: "{{ warm_up }}"
axes: [network]
server_on: target
ports: ["{{ port }}/tcp"]
seconds: >-
  {{ warm_up + duration if tool == 'wrk'
     else 2 + warm_up + 2 * ramp_up + (duration if requests == 0 else threads * requests / 1000) }}
memory: >-
  {{ 16 * 2 ** 20 + page_size + threads * 2 ** 16
     + (0 if tool == 'wrk' else 160 * 2 ** 20 + threads * (2 ** 18 + 4 * page_size)) }}
# JMeter's log takes 26 bytes for each request.
disk: "{{ page_size + (0 if tool == 'wrk' else 26 * (threads * requests or 100000 * duration)) }}"
parameters:
  tool: {auto: "{{ 'jmeter' if requests | default(0) else 'wrk' }}"}
  threads: {least: 1, most: 50000, smoke: 8}
  ramp_up: {is_duration: true, least: 0, most: 3600, smoke: 0, when: "{{ tool == 'jmeter' }}"}
  requests: {least: 0, most: 1000000000, smoke: 20, when: "{{ tool == 'jmeter' }}"}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1, when: "{{ tool == 'wrk' or requests == 0 }}"}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 1}
  page_size: {is_size: true, most: 67108864, smoke: 100k}
  wrk_threads:
    least: 1
    most: 1024
    smoke: 1
    when: "{{ tool == 'wrk' }}"
    auto: "{{ range(1, machine.client_cpus + 1) | select('divides', threads) | max }}"
  port: {least: 1, most: 65535}
checks:
  - that: "{{ tool != 'wrk' or threads % wrk_threads == 0 }}"
    otherwise: threads must be a multiple of wrk_threads, or wrk would open fewer connections.
