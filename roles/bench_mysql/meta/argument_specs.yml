---
argument_specs:
  main:
    short_description: Measure the transactions of MariaDB or MySQL with sysbench OLTP
    description:
      - Runs the server on the play's host and the client on the C(client) of C(layercost_stack), once, and sets C(bench_mysql_samples).
    options:
      bench_mysql_server:
        description: Debian's MariaDB, or conda-forge's build of MySQL 8.4. Each has its own toolbox, which is built only if it is used.
        type: str
        choices: [mariadb, mysql]
        default: mariadb
      bench_mysql_rows:
        description: The rows of all tables together. A million take about 240 MB.
        type: int
        default: 1000000
      bench_mysql_tables:
        description: The tables that share the rows equally. A remainder is dropped.
        type: int
        default: 1
      bench_mysql_buffer_size:
        description: InnoDB's buffer pool. Data files bypass the page cache, so this is all the cache there is.
        type: raw
        default: 512m
      bench_mysql_log_size:
        description: InnoDB's redo log. With MariaDB's own default, C(96m), a fast server keeps waiting for checkpoints.
        type: raw
        default: 1g
      bench_mysql_threads:
        description: The client's threads, each with a connection. V(0) is one for each CPU that the server has, and at least 8.
        type: int
        default: 0
      bench_mysql_test:
        description: One of sysbench's OLTP scripts.
        type: str
        choices: [read_write, read_only, write_only, point_select, update_index, update_non_index]
        default: read_write
      bench_mysql_distribution:
        description: How rows are picked. V(special), sysbench's default, favours a few rows, and so measures their locks.
        type: str
        choices: [special, uniform, gaussian, pareto]
        default: uniform
      bench_mysql_warm_up:
        description: >-
          How long the same load runs before it is measured, as in V(0), V(30) or V(2m). Every trial starts with an empty buffer pool.
        type: raw
        default: 15
      bench_mysql_until_steady:
        description: Repeat the warm-up while its throughput still rises by over 5%, up to 8 times in all.
        type: bool
        default: true
      bench_mysql_duration:
        description: How long the test runs, as in V(30) or V(2m).
        type: raw
        default: 30
      bench_mysql_port:
        description: The TCP port of the server. The server's firewall must let it in.
        type: int
        default: 24000
