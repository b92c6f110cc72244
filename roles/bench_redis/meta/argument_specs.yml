---
argument_specs:
  main:
    short_description: Measure reads and writes of Valkey, the fork of Redis
    description:
      - Runs the server on the play's host and the client on the C(client) of C(layercost_stack), once, and sets C(bench_redis_samples).
    options:
      bench_redis_keys:
        description: The keys that the server holds. Each is picked as often as any other.
        type: int
        default: 1000000
      bench_redis_value_size:
        description: The size of each value, as in V(100) or V(4k).
        type: raw
        default: 100
      bench_redis_test:
        description: V(read_only) sends C(GET), V(write_only) sends C(SET), and V(read_write) half of each.
        type: str
        choices: [read_write, read_only, write_only]
        default: read_write
      bench_redis_persistence:
        description: >-
          When the log of writes is flushed to disk: V(always) before the reply, or V(everysec) once a second. With V(none), or in the
          test C(read_only), there is no log.
        type: str
        choices: [always, everysec, none]
        default: always
      bench_redis_clients:
        description: The connections, each with one request under way.
        type: int
        default: 50
      bench_redis_client_threads:
        description: The threads that share the connections. V(0) is one for each CPU that the client has, up to 4.
        type: int
        default: 0
      bench_redis_warm_up:
        description: How long the same load runs before it is measured, as in V(0), V(0.5) or V(2m).
        type: raw
        default: 5
      bench_redis_duration:
        description: How long the test runs, as in V(30) or V(2m).
        type: raw
        default: 30
      bench_redis_port:
        description: The TCP port of the server. The server's firewall must let it in.
        type: int
        default: 29000
