---
argument_specs:
  main:
    short_description: Measure floating-point speed by LINPACK's rules
    description:
      - Runs on the play's host, and sets C(bench_linpack_samples).
    options:
      bench_linpack_size:
        description: >-
          The number of rows in the square matrix. V(0) makes the matrix four times the threads' last-level cache, with at least 2000
          rows.
        type: int
        default: 0
      bench_linpack_threads:
        description: >-
          How many threads solve the system. V(0) is one for each CPU of the smallest stack. With V(1) the suite is C(cpu), and
          otherwise C(multicore).
        type: int
        default: 1
      bench_linpack_duration:
        description: The system is solved again and again for at least this long, as in V(0.5), V(10) or V(2m), and at least once.
        type: raw
        default: 1
