---
argument_specs:
  main:
    short_description: Measure the stock-trading application under a load that rises in steps
    description:
      - Runs on the play's host, from a clean database, and sets C(bench_rising_load_samples).
    options:
      bench_rising_load_rate:
        description: The requests per second of the first step.
        type: int
        default: 200
      bench_rising_load_peak_rate:
        description: The requests per second of the last step. The steps between are evenly spaced.
        type: int
        default: 3000
      bench_rising_load_steps:
        description: The number of steps.
        type: int
        default: 3
      bench_rising_load_step_duration:
        description: How long each step lasts, as in V(90) or V(2m).
        type: raw
        default: 90
      bench_rising_load_interval:
        description: The length of the intervals of the report's figure over time.
        type: raw
        default: 2
      bench_rising_load_timeout:
        description: How long a visitor waits for all ten answers. If one is missing by then, all ten requests are lost.
        type: raw
        default: 2
      bench_rising_load_warm_up:
        description: The longest that the application runs at full load before the first step. That ends once it is warm.
        type: raw
        default: 600
      bench_rising_load_accounts:
        description: The accounts in the database. Each has five holdings.
        type: int
        default: 15000
      bench_rising_load_stocks:
        description: The stocks in the database.
        type: int
        default: 10000
      bench_rising_load_workers:
        description: Tomcat's workers, and its connections to the database.
        type: int
        default: 16
      bench_rising_load_heap:
        description: Tomcat's heap.
        type: raw
        default: 256m
      bench_rising_load_port:
        description: The port that Tomcat listens on. The server's firewall must let it in.
        type: int
        default: 27500
