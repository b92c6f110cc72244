---
title: Java (SciMark)
toolbox: java
parser: scimark
suite: java
headline: composite
# Each kernel doubles its work until one pass takes the minimum time, so all passes take about three times that.
seconds: "{{ (15 * duration + (3 if size == 'large' else 1.5)) * (2 if warm_up else 1) }}"
warm_up: "{{ 15 * duration + 1.5 if warm_up else 0 }}"
memory: "{{ (256 if size == 'large' else 64) * 2 ** 20 }}"
parameters:
  duration: {is_duration: true, least: 0, most: 10, smoke: 0}
