---
__toolbox_database:
  packages: [mariadb-server-core, sysbench]
