---
title: the Java application
toolbox: java
parser: jmeter
parser_options: {interval: "{{ interval }}"}
suite: application
headline: throughput
operations: throughput
warm_up: "{{ warm_up }}"
axes: [storage, network]
server_on: target
ports: ["{{ port }}/tcp"]
data:
  from: [war, database_script, javax, accounts, stocks, holdings]
  # The size of a user's application is a guess.
  size: "{{ 256 * 2 ** 20 if war else 2 ** 20 + 500 * (accounts * (1 + holdings) + stocks) }}"
  seconds: "{{ 30 if war else 2 + (accounts * (1 + holdings) + stocks) / 20000 }}"
seconds: "{{ 4 + warm_up + duration }}"
memory: "{{ heap + (288 + threads) * 2 ** 20 }}"
# H2's file and JMeter's log grow with every request.
disk: "{{ (256 * 2 ** 20 if war else 500 * (accounts * (1 + holdings) + stocks)) + (16 + 4 * (warm_up + duration)) * 2 ** 20 }}"
parameters:
  war: {is_file: true}
  database_script: {is_file: true, when: "{{ war != '' }}"}
  javax: {when: "{{ war != '' }}"}
  accounts: {least: 1, most: 10000000, smoke: 200, when: "{{ war == '' }}"}
  stocks: {least: 1, most: 10000000, smoke: 100, when: "{{ war == '' }}"}
  holdings: {least: 0, most: 200, smoke: 5, when: "{{ war == '' }}"}
  test_plan: {is_file: true}
  threads: {least: 1, most: 10000, smoke: 4}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 1}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 2}
  interval: {is_duration: true, least: 1, most: 86400, smoke: 1}
  heap: {is_size: true, least: 67108864, most: 1099511627776, smoke: 128m}
  collector_threads: {least: 1, most: 1024, auto: "{{ [machine.cpus, 8] | min }}"}
  port: {least: 1, most: 65535}
checks:
  - that: "{{ war == '' or test_plan != '' }}"
    otherwise: a war of your own needs a test_plan of your own.
  - that: "{{ duration / interval <= 1000 }}"
    otherwise: duration can hold at most 1000 intervals, so make interval longer.
