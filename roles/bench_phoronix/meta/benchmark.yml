---
parser: phoronix
has_phases: true
combine: "{{ none if combine == 'ask' else combine }}"
toolbox: phoronix
suite: "{{ suite }}"
headline: "{{ headline or ('result' if results == 1 else 'geometric_mean') }}"
parser_options:
  results: "{{ results }}"
  headline: "{{ headline }}"
axes: "{{ ['storage'] if suite in ['disk', 'database', 'application'] else [] }}"
drop_caches: "{{ suite == 'disk' }}"
data:
  from: [source, profiles, test]
  size: "{{ disk }}"
  seconds: "{{ install_seconds }}"
# PTS pauses for 3 s before a test and for 4 s around each run.
seconds: "{{ 2 + runs * seconds + results * (3 + 4 * runs) }}"
disk: "{{ disk }}"
memory: "{{ memory }}"
parameters:
  source: {is_file: true}
  profiles: {is_file: true}
  results: {least: 1, most: 10000}
  runs: {least: 1, most: 256, smoke: 1}
  seconds: {is_duration: true, least: 1, most: 604800}
  install_seconds: {is_duration: true, least: 1, most: 604800}
  disk: {is_size: true}
  memory: {is_size: true}
checks:
  - that: "{{ source != '' }}"
    otherwise: the Phoronix Test Suite is not part of this collection, so set source to the directory of your own.
  - that: "{{ test.strip() != '' }}"
    otherwise: set test to the name of a test or a suite, such as pts/sqlite.
  # Stripping leaves nothing only if every character is one of these.
  - that: "{{ test.lower().strip('abcdefghijklmnopqrstuvwxyz0123456789/._- ') == '' }}"
    otherwise: test holds names such as pts/sqlite-2.3.0, with spaces between them. Choices belong in options.
  - that: "{{ results > 1 or headline in ['', 'result'] }}"
    otherwise: headline picks one of several results, so set results to their number.
