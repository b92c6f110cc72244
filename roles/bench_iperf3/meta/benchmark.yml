---
title: "{{ protocol | upper }} streams (iperf3)"
parser: iperf3
parser_options: {clients: "{{ clients }}"}
toolbox: system
suite: network
headline: throughput
operations: throughput
axes: [network]
server_on: "{{ 'target' if target_is == 'server' else 'peer' }}"
# A UDP test is controlled over TCP, on the same port.
ports: >-
  [{% for number in range(port, port + clients) %}
  "{{ number }}/tcp", {% if protocol == 'udp' %}"{{ number }}/udp",{% endif %}
  {% endfor %}]
seconds: "{{ duration }}"
memory: "{{ (16 + 16 * clients) * 2 ** 20 }}"
parameters:
  clients: {least: 1, most: 64, smoke: 5, auto: "{{ [[machine.cpus // 2, machine.client_cpus // 2, 8] | min, 1] | max }}"}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 1}
  rate_mbit: {least: 0, most: 1000000}
  datagram_size: {is_size: true, least: 16, most: 65507, when: "{{ protocol == 'udp' }}"}
  port: {least: 1, most: 65535}
checks:
  - that: "{{ port + clients <= 65536 }}"
    otherwise: each client takes a port from port on, and the last one is 65535.
