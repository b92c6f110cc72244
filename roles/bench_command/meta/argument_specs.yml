---
argument_specs:
  main:
    short_description: Time your own command, and read metrics from its output
    description:
      - Runs on the play's host, and sets C(bench_command_samples).
    options:
      bench_command_command:
        description: The shell command to time. It runs as root in the toolbox's C(sh), in an empty directory on the storage under test.
        type: str
        required: true
      bench_command_load:
        description: A shell command that runs once on each target. Every trial starts with a copy of the files that it leaves.
        type: str
        default: ""
      bench_command_warm_up:
        description: A shell command that runs first in every trial, and is not timed.
        type: str
        default: ""
      bench_command_metrics:
        description: >-
          The metrics to read from standard output, by name. Each has C(json) or C(pattern), C(unit), C(better), and optionally
          C(scale) and C(combine).
        type: dict
        default: {}
      bench_command_headline:
        description: The metric that stands for the workload.
        type: str
        default: time
      bench_command_suite:
        description: The suite that the workload counts in. With V(disk), caches are dropped before each trial.
        type: str
        choices: [cpu, multicore, memory, disk, network, database, java, application, startup, idle]
        default: cpu
      bench_command_image:
        description: >-
          A container image to run in, such as C(docker.io/library/redis:7). The controller's Docker pulls it, and every stack uses its
          files and environment, even C(native). Its entry point and user are ignored.
        type: str
        default: ""
      bench_command_toolbox:
        description: The toolbox to run in, if there is no image. It may be your own, with more Debian packages.
        type: str
        default: core
      bench_command_files:
        description: A file or directory on the controller. Its read-only copy is at C($FILES).
        type: str
        default: ""
      bench_command_uses_storage:
        description: Run on each storage variant. The suites C(disk) and C(database) always do.
        type: bool
        default: false
      bench_command_uses_network:
        description: Run on each network variant. Without this, Docker gives the command no network.
        type: bool
        default: false
      bench_command_seconds:
        description: A rough time of one trial, for the plan and the time limit.
        type: raw
        default: 10
      bench_command_disk:
        description: The most that one trial writes, the loaded files included.
        type: raw
        default: 1m
