---
argument_specs:
  main:
    short_description: Run tests or suites with your own Phoronix Test Suite
    description:
      - Runs on the play's host, and sets C(bench_phoronix_samples).
    options:
      bench_phoronix_source:
        description: >-
          The directory of PTS on the controller: the one that holds C(pts-core).
        type: str
        default: ""
      bench_phoronix_profiles:
        description: >-
          A directory with any of C(test-profiles), C(test-suites), C(download-cache) and C(openbenchmarking.org), as in
          C(~/.phoronix-test-suite). The whole directory is copied to the targets, so put nothing else in it.
        type: str
        default: ""
      bench_phoronix_test:
        description: Names of tests or suites, separated by spaces. For a local profile, use its directory's name.
        type: str
        default: ""
      bench_phoronix_options:
        description: Choices from the tests' menus, as in C(sqlite.cpu-threads=1). Put C(;) between options, and C(,) between choices.
        type: str
        default: ""
      bench_phoronix_results:
        description: How many results a trial must give.
        type: int
        default: 1
      bench_phoronix_headline:
        description: Which of several results is the headline. If empty, their geometric mean is.
        type: str
        default: ""
      bench_phoronix_combine:
        description: >-
          How to combine several instances' results in a unit such as Points, which is neither a rate nor a time. C(rate) adds them up,
          and C(mean) averages them. With V(ask), such a result fails its trial.
        type: str
        choices: [ask, rate, sum, mean, min, max, worst]
        default: ask
      bench_phoronix_runs:
        description: How often each test runs in a trial. The sample is the figure that PTS makes of them, usually the mean.
        type: int
        default: 3
      bench_phoronix_check_exit_status:
        description: Fail if a test exits with another status than 0. Turn it off for a profile that does so when it succeeds.
        type: bool
        default: true
      bench_phoronix_suite:
        description: The suite in the report. The storage axis applies to V(disk), V(database) and V(application). V(disk) drops the caches.
        type: str
        choices: [cpu, multicore, memory, disk, database, java, application]
        default: cpu
      bench_phoronix_seconds:
        description: Your estimate of one run of all the tests.
        type: raw
        default: 300
      bench_phoronix_install_seconds:
        description: Your estimate of the time that the tests take to install.
        type: raw
        default: 300
      bench_phoronix_disk:
        description: Your estimate of the space that the installed tests and their files need.
        type: raw
        default: 1g
      bench_phoronix_memory:
        description: Your estimate of the memory that the tests need.
        type: raw
        default: 256m
