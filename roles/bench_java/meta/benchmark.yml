---
toolbox: java
parser: scimark
suite: java
headline: composite
# Each kernel doubles its work until one pass takes the minimum time, so all passes take about three times that.
seconds: "{{ 15 * duration + (3 if size == 'large' else 1.5) }}"
memory: "{{ (256 if size == 'large' else 64) * 2 ** 20 }}"
parameters:
  duration: {is_duration: true, least: 0, most: 10, smoke: 0}
