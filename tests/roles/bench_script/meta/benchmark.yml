---
parser: json
suite: "{{ suite or ('disk' if disk else 'network' if start else 'cpu') }}"
headline: value
axes: "{{ ['storage'] if disk else [] }}"
drop_caches: "{{ disk }}"
server_on: "{{ 'target' if start else none }}"
ports: [7100/tcp]
seconds: 0
memory: "{{ claimed_memory }}"
disk: "{{ claimed_disk }}"
turns: "{{ {'seconds': 0.005, 'one_cpu': true} if turns else none }}"
parameters:
  measure: {is_script: true}
