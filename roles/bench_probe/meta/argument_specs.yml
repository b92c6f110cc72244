---
argument_specs:
  main:
    short_description: Measure the cost of one small operation, such as a system call
    description:
      - Runs on the play's host, and sets C(bench_probe_samples).
    options:
      bench_probe_test:
        description: The operation.
        type: str
        default: syscall
        choices:
          - syscall
          - context_switch
          - page_fault
          - random_access
          - fork_exec
          - file_create
          - copy_up
          - direct_read
          - fsync
          - tcp_rr
          - tcp_stream
          - tcp_connect
      bench_probe_duration:
        description: For how long each stack repeats it, as in V(0.2), V(10) or V(2m).
        type: raw
        default: 1
      bench_probe_size:
        description: >-
          The memory that C(random_access) reads, or the file that C(direct_read) reads. V(auto) is 256 MiB. For C(random_access) it is
          at least eight times one CPU's last-level cache.
        type: raw
        default: auto
      bench_probe_message_size:
        description: The size of each write of V(tcp_stream).
        type: raw
        default: 64k
      bench_probe_port:
        description: The server's port in the TCP tests. Each further stack that takes turns has the next one.
        type: int
        default: 24700
