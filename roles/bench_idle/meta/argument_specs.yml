---
argument_specs:
  main:
    short_description: Measure what a stack costs while it does nothing
    description:
      - Runs on the play's host, and sets C(bench_idle_samples).
    options:
      bench_idle_settle:
        description: How long the stack idles before it is measured.
        type: raw
        default: 10
      bench_idle_duration:
        description: How long it is measured.
        type: raw
        default: 20
