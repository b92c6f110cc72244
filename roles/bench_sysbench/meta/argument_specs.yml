---
argument_specs:
  main:
    short_description: Measure the CPU, the memory or file I/O with sysbench
    description:
      - Runs on the play's host, and sets C(bench_sysbench_samples).
    options:
      bench_sysbench_test:
        description: What is measured.
        type: str
        choices: [cpu, memory, fileio]
        default: cpu
      bench_sysbench_threads:
        description: How many threads work. V(0) is one for each CPU of the smallest stack.
        type: int
        default: 1
      bench_sysbench_duration:
        description: How long the test runs, as in C(10) or C(2m).
        type: raw
        default: 10
      bench_sysbench_max_prime:
        description: With C(cpu), each event finds the primes up to this.
        type: int
        default: 10000
      bench_sysbench_block_size:
        description: With C(memory), the size of each thread's block, a power of two.
        type: raw
        default: 256m
      bench_sysbench_operation:
        description: With C(memory), what is done to the block.
        type: str
        choices: [read, write]
        default: write
      bench_sysbench_access:
        description: With C(memory), in order or at random.
        type: str
        choices: [seq, rnd]
        default: seq
      bench_sysbench_size:
        description: With C(fileio), the size of the 16 files together, in whole MiB.
        type: raw
        default: 1g
      bench_sysbench_mode:
        description: With C(fileio), sequential or random, and reading, writing or both.
        type: str
        choices: [seqrd, seqrewr, rndrd, rndwr, rndrw]
        default: rndrw
      bench_sysbench_direct:
        description: With C(fileio), bypass the page cache. tmpfs allows this only since Linux 6.6.
        type: bool
        default: true
