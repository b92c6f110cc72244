---
__toolbox_database:
  packages: [mariadb-client-core, mariadb-server-core, sysbench]
  parts:
    - "{{ __toolbox_parts }}/mariadb"
