---
argument_specs:
  main:
    short_description: Measure the time from the start of a container or a guest to its first answer
    description:
      - Runs on the play's host, and sets C(bench_startup_samples).
    options:
      bench_startup_boot_guests:
        description: On a guest, time the guest's own boot. Stacks on metal are timed as usual, so the two compare.
        type: bool
        default: false
      bench_startup_port:
        description: The server's TCP port. The host's firewall must also let containers reach the next port, over UDP.
        type: int
        default: 22900
