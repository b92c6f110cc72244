---
title: >-
  {{ {'TCP_STREAM': 'TCP streams', 'UDP_STREAM': 'UDP streams', 'TCP_RR': 'TCP round trips',
  'UDP_RR': 'UDP round trips', 'TCP_CRR': 'new connections'}[test] }} (netperf)
operation: "{{ 'a new connection' if test == 'TCP_CRR' else 'a round trip' if test.endswith('_RR') else none }}"
parser: netperf
suite: network
headline: "{{ 'throughput' if test.endswith('STREAM') else 'transaction_rate' }}"
operations: "{{ 'throughput' if test.endswith('STREAM') else 'transaction_rate' }}"
axes: [network]
server_on: "{{ 'target' if target_is == 'server' else 'peer' }}"
ports:
  - "{{ port }}/tcp"
  - "{{ port + 1 }}/{{ test[:3] | lower }}"
seconds: "{{ duration }}"
memory: "{{ 16 * 2 ** 20 }}"
parameters:
  message_size:
    is_size: true
    most: 67108864
    when: "{{ test.endswith('STREAM') }}"
    auto: "{{ 1400 if test == 'UDP_STREAM' else 16384 }}"
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1}
  port: {least: 1, most: 65534}
checks:
  - that: "{{ test != 'UDP_STREAM' or message_size <= 65507 }}"
    otherwise: a UDP datagram holds at most 65507 bytes, so message_size cannot be larger.
