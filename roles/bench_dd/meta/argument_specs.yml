---
argument_specs:
  main:
    short_description: Measure writing to the disk, or digesting random bytes, with dd
    description:
      - Runs on the play's host, and sets C(bench_dd_samples).
    options:
      bench_dd_test:
        description: C(disk) writes a file and ends with fdatasync. C(cpu) pipes the bytes into md5sum.
        type: str
        choices: [disk, cpu]
        default: disk
      bench_dd_source:
        description: >-
          C(prepared) is a file of random bytes, which is made beforehand and read from the page cache. C(kernel) is C(/dev/zero) for
          C(disk) and C(/dev/urandom) for C(cpu).
        type: str
        choices: [prepared, kernel]
        default: prepared
      bench_dd_size:
        description: How much is copied.
        type: raw
        default: 1g
      bench_dd_block_size:
        description: The size of each read and write.
        type: raw
        default: 1m
