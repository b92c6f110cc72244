---
argument_specs:
  main:
    short_description: Measure one pattern of reads and writes with fio
    description:
      - Runs on the play's host, and sets C(bench_fio_samples).
    options:
      bench_fio_pattern:
        description: Sequential or random, and reading, writing or both.
        type: str
        choices: [read, write, readwrite, randread, randwrite, randrw]
        default: randread
      bench_fio_block_size:
        description: The size of each read and write.
        type: raw
        default: 4k
      bench_fio_size:
        description: >-
          The size of each job's file, in whole MiB. V(auto) divides 8 GiB among the jobs, which exceeds most disk controllers' caches.
        type: raw
        default: auto
      bench_fio_jobs:
        description: How many processes work at once.
        type: int
        default: 1
      bench_fio_engine:
        description: How fio submits I/O. C(libaio) is asynchronous, and C(psync) makes one plain system call at a time.
        type: str
        choices: [libaio, psync]
        default: libaio
      bench_fio_depth:
        description: >-
          How many requests each job keeps in flight, with C(libaio) and C(direct). V(1) shows what a layer adds to each request, and
          V(32) with several jobs fills a drive.
        type: int
        default: 1
      bench_fio_direct:
        description: Bypass the page cache.
        type: bool
        default: true
      bench_fio_sync:
        description: Follow each write with fdatasync, as a database does in its log.
        type: bool
        default: false
      bench_fio_read_pct:
        description: The share of reads, in C(readwrite) and C(randrw).
        type: int
        default: 50
      bench_fio_warm_up:
        description: How long the same pattern runs before it is measured.
        type: raw
        default: 2
      bench_fio_duration:
        description: How long the test runs, as in C(10) or C(2m).
        type: raw
        default: 10
