---
argument_specs:
  main:
    short_description: Measure PostgreSQL's transactions with pgbench
    description:
      - Runs the server on the play's host and the client on the C(client) of C(layercost_stack), once, and sets C(bench_postgres_samples).
    options:
      bench_postgres_rows:
        description: >-
          The accounts: 100,000 for each unit of pgbench's scale factor. A million take about 160 MB. V(0) is 200,000 for each CPU that
          the server has, and at least 2 million.
        type: int
        default: 0
      bench_postgres_buffer_size:
        description: PostgreSQL's C(shared_buffers). It also uses the page cache.
        type: raw
        default: 512m
      bench_postgres_log_size:
        description: PostgreSQL's C(max_wal_size). A checkpoint starts when about half as much log has been written.
        type: raw
        default: 2g
      bench_postgres_threads:
        description: pgbench's threads, each with a connection. V(0) is one for each CPU that the server has, and at least 8.
        type: int
        default: 0
      bench_postgres_test:
        description: >-
          One of pgbench's scripts. V(tpcb_like) updates an account, a teller and a branch, V(simple_update) only the account, and
          V(select_only) reads one.
        type: str
        choices: [tpcb_like, simple_update, select_only]
        default: tpcb_like
      bench_postgres_warm_up:
        description: How long the same load runs before it is measured, as in V(0), C(30) or C(2m). Every trial starts with cold caches.
        type: raw
        default: 15
      bench_postgres_until_steady:
        description: Repeat the warm-up while its throughput still rises by over 5%, up to 8 times in all.
        type: bool
        default: true
      bench_postgres_duration:
        description: How long the test runs, as in V(30) or V(2m).
        type: raw
        default: 30
      bench_postgres_port:
        description: The TCP port of the server. The server's firewall must let it in.
        type: int
        default: 28000
