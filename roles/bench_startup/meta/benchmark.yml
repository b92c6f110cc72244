---
title: starting up
operation: starting up
parser: startup
suite: startup
headline: time
work: fixed
axes: [storage, network]
server_on: target
times_start: "{{ 'guest' if boot_guests else 'stack' }}"
# The second keeps the next instance clear of the port for the knock.
ports: ["{{ port }}/tcp", "{{ port + 1 }}/tcp"]
seconds: "{{ 30 if boot_guests else 0.2 }}"
memory: "{{ 8 * 2 ** 20 }}"
parameters:
  port: {least: 1, most: 65534}
