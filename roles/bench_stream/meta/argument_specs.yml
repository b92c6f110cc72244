---
argument_specs:
  main:
    short_description: Measure memory bandwidth by STREAM's rules
    description:
      - Runs on the play's host, and sets C(bench_stream_samples).
    options:
      bench_stream_size:
        description: >-
          The size of each of the three arrays. V(auto) is four times the threads' last-level cache, as STREAM's rules ask, and at
          least 64 MiB.
        type: raw
        default: auto
      bench_stream_threads:
        description: How many threads run the kernels. V(0) is one for each CPU of the smallest stack.
        type: int
        default: 0
      bench_stream_repeats:
        description: How often each kernel runs. Every pass but the first counts.
        type: int
        default: 10
