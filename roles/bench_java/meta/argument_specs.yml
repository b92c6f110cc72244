---
argument_specs:
  main:
    short_description: Measure Java's numerical speed with SciMark
    description:
      - Runs on the play's host, and sets C(bench_java_samples).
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
      bench_java_warm_up:
        description: Run all kernels once before they are measured, so that the JIT has compiled them. It doubles a trial's time.
        type: bool
        default: true
