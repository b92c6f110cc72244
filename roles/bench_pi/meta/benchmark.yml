---
title: digits of pi
parser: pi
suite: cpu
headline: rate
work: fixed
operations: digits
seconds: "{{ 0.05 + 0.3 * (digits / 1e6) ** 1.2 }}"
memory: "{{ 11 * digits + 8 * 2 ** 20 }}"
turns: {seconds: 0.003, one_cpu: true}
parameters:
  digits: {smoke: 1000000}
