---
argument_specs:
  main:
    short_description: Measure Java's numerical speed with SciMark
    description:
      - Runs once on the play's host, and sets C(bench_java_samples).
    options:
      bench_java_size:
        description: The small problems fit a CPU's caches, and the large ones take up to 16 MB each.
        type: str
        choices: [small, large]
        default: small
      bench_java_duration:
        description: >-
          The minimum seconds of each kernel, up to 10. A trial takes about 15 times that. C(0) is a tenth of a second, for smoke tests.
        type: raw
        default: 1
