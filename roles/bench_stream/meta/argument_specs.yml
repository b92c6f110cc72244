---
argument_specs:
  main:
    short_description: Measure memory bandwidth by STREAM's rules
    description:
      - Runs once on the play's host, and sets C(bench_stream_samples).
    options:
      bench_stream_size:
        description: The size of each of the three arrays. STREAM's rule is at least four times the last-level cache.
        type: raw
        default: 1g
      bench_stream_threads:
        description: How many threads run the kernels. V(0) is one for each CPU.
        type: int
        default: 1
      bench_stream_repeats:
        description: How often each kernel runs. Every pass but the first counts.
        type: int
        default: 10
