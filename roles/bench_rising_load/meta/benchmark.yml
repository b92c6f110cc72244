---
title: the trading application
toolbox: trade
parser: visits
suite: application
headline: throughput
operations: throughput
# With half a CPU, the application is warm after about 150 s.
warm_up: "{{ [warm_up, 150] | min }}"
axes: [storage, network]
server_on: target
replicable: true
ports: ["{{ port }}/tcp"]
data:
  from: [accounts, stocks]
  size: "{{ 2 ** 20 + 500 * (6 * accounts + stocks) }}"
  seconds: "{{ 2 + (6 * accounts + stocks) / 20000 }}"
seconds: "{{ 4 + ([warm_up, 150] | min) + steps * step_duration }}"
memory: "{{ heap + (160 + workers) * 2 ** 20 }}"
# H2's file grows with every request.
disk: "{{ 500 * (6 * accounts + stocks) + (16 + warm_up + steps * step_duration) * 2 ** 20 }}"
parameters:
  rate: {least: 10, most: 1000000}
  peak_rate: {least: 10, most: 1000000}
  steps: {least: 2, most: 100}
  step_duration: {is_duration: true, least: 1, most: 86400, smoke: 30}
  interval: {is_duration: true, least: 1, most: 3600, smoke: 1}
  timeout: {is_duration: true, has_fractions: true, least: 0.01, most: 120}
  warm_up: {is_duration: true, least: 0, most: 86400, smoke: 20}
  accounts: {least: 1, most: 10000000, smoke: 200}
  stocks: {least: 1, most: 10000000, smoke: 100}
  workers: {least: 1, most: 10000}
  heap: {is_size: true, least: 67108864, most: 1099511627776, smoke: 128m}
  port: {least: 1, most: 65535}
checks:
  - that: "{{ peak_rate >= rate }}"
    otherwise: the load only rises, so peak_rate cannot be below rate.
  - that: "{{ step_duration % interval == 0 }}"
    otherwise: step_duration must be a whole number of intervals.
  - that: "{{ steps * step_duration / interval <= 1000 }}"
    otherwise: the steps can hold at most 1000 intervals, so make interval longer.
  - that: "{{ peak_rate * timeout <= 150000 }}"
    otherwise: over 15,000 visits could be waiting, each with a connection. Lower peak_rate or timeout.
