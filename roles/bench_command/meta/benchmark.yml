---
parser: command
parser_options: {metrics: "{{ metrics }}", headline: "{{ headline }}"}
suite: "{{ suite }}"
headline: "{{ headline }}"
work: "{{ 'fixed' if headline == 'time' else 'timed' }}"
operations: "{{ headline }}"
image: "{{ image }}"
toolbox: "{{ toolbox }}"
axes: "{{ ['storage'] * (uses_storage or suite in ['disk', 'database']) + ['network'] * uses_network }}"
drop_caches: "{{ suite == 'disk' }}"
data: "{{ {'from': ['load', 'files'], 'size': disk, 'seconds': seconds} if load else none }}"
seconds: "{{ seconds }}"
disk: "{{ disk if load or uses_storage or suite in ['disk', 'database'] else 0 }}"
parameters:
  command: {is_script: true, is_strict: true}
  load: {is_script: true, is_strict: true}
  warm_up: {is_script: true, is_strict: true}
  files: {is_file: true}
  seconds: {is_duration: true, least: 1, most: 604800}
  disk: {is_size: true, most: 1125899906842624}
checks:
  - that: "{{ command | trim | length > 0 }}"
    otherwise: command is empty.
  - that: "{{ not image or toolbox == 'core' }}"
    otherwise: give image or toolbox, not both.
