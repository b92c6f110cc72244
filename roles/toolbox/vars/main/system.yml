---
__toolbox_system:
  packages: [bonnie++, fio, iperf3, sqlite3, sysbench]
