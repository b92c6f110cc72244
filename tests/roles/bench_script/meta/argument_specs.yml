---
argument_specs:
  main:
    short_description: Run shell that a test supplies
    options:
      bench_script_measure:
        description: Runs first. If it succeeds and `silent` is off, a fixed metric follows.
        type: str
        default: ":"
      bench_script_silent:
        description: Print only what `measure` prints.
        type: bool
        default: false
      bench_script_start:
        description: The server, if any. It runs on the stack under test.
        type: str
        default: ""
      bench_script_ready:
        description: Succeeds once the server is up.
        type: str
        default: ":"
      bench_script_disk:
        description: Count as a disk benchmark.
        type: bool
        default: false
      bench_script_suite:
        description: Its suite, if not the one that follows from `disk` and `start`.
        type: str
        default: ""
      bench_script_turns:
        description: Take turns. `measure` must then follow their protocol.
        type: bool
        default: false
      bench_script_claimed_memory:
        description: The bytes of memory that it tells the planner that it needs.
        type: int
        default: 0
      bench_script_claimed_disk:
        description: The bytes that it tells the planner that it writes.
        type: int
        default: 0
