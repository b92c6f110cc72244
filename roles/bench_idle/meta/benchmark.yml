---
title: CPU use when idle
parser:
suite: idle
headline: host_cpu_mean
work: none
seconds: "{{ settle + duration }}"
warm_up: "{{ settle }}"
parameters:
  settle: {is_duration: true, least: 0, most: 86400, smoke: 1}
  duration: {is_duration: true, least: 1, most: 86400, smoke: 2}
