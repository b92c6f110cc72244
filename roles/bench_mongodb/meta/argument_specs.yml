---
argument_specs:
  main:
    short_description: Measure MongoDB with YCSB's core workloads
    description:
      - Runs the server on the play's host and the client on the C(client) of C(layercost_stack), once, and sets C(bench_mongodb_samples).
    options:
      bench_mongodb_size:
        description: >-
          The data set, in records of 1 kB: ten fields of 100 bytes.
        type: raw
        default: 500MB
      bench_mongodb_workload:
        description: >-
          C(a) is half reads and half updates, C(b) 95% reads, C(c) only reads, and C(f) half reads and half read-modify-writes. Keys are
          Zipfian.
        type: str
        choices: [a, b, c, f]
        default: a
      bench_mongodb_threads:
        description: The client's threads, each with a connection. V(0) is one for each CPU that the server has, and at least 8.
        type: int
        default: 0
      bench_mongodb_cache_size:
        description: WiredTiger's cache, at least C(256m). MongoDB also uses the page cache.
        type: raw
        default: 1g
      bench_mongodb_journal:
        description: Whether each update waits until the journal is on disk. Without that, the storage has little effect.
        type: bool
        default: true
      bench_mongodb_warm_up:
        description: How long the same load runs before it is measured, as in V(0), V(30) or V(2m).
        type: raw
        default: 30
      bench_mongodb_duration:
        description: >-
          How long the test runs, unless O(bench_mongodb_operations) is set. MongoDB writes a checkpoint once a minute, which a shorter test
          may miss.
        type: raw
        default: 60
      bench_mongodb_operations:
        description: Run this many operations, however long they take. With V(0), run for O(bench_mongodb_duration).
        type: int
        default: 0
      bench_mongodb_port:
        description: The TCP port of the server. The server's firewall must let it in.
        type: int
        default: 25000
