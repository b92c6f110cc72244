---
argument_specs:
  main:
    short_description: Measure large files and many small ones with Bonnie++
    description:
      - Runs on the play's host, and sets C(bench_bonnie_samples).
    options:
      bench_bonnie_size:
        description: How much is written, rewritten and read, in whole MiB.
        type: raw
        default: 4g
      bench_bonnie_block_size:
        description: The size of each read and write, a power of two from 256 to C(1m).
        type: raw
        default: 64k
      bench_bonnie_files:
        description: How many empty files are created, examined and deleted. A multiple of 1024, or C(0) for none.
        type: int
        default: 131072
      bench_bonnie_direct:
        description: Bypass the page cache. tmpfs allows this only since Linux 6.6.
        type: bool
        default: true
      bench_bonnie_fsync:
        description: Flush after each write of the seek test, and after each small file.
        type: bool
        default: false
