---
argument_specs:
  main:
    short_description: Measure small transactions with SQLite
    description:
      - Runs on the play's host, and sets C(bench_sqlite_samples).
    options:
      bench_sqlite_rows:
        description: >-
          How many rows of 100 bytes are inserted, each in a transaction of its own. With V(0), as many as O(bench_sqlite_duration)
          allows.
        type: int
        default: 0
      bench_sqlite_duration:
        description: How long rows are inserted, unless O(bench_sqlite_rows) is set.
        type: raw
        default: 10
      bench_sqlite_reads:
        description: How many rows are then looked up by their key, each in a transaction of its own.
        type: int
        default: 500000
      bench_sqlite_journal_mode:
        description: SQLite's C(PRAGMA journal_mode).
        type: str
        choices: [delete, truncate, persist, wal, memory]
        default: delete
      bench_sqlite_synchronous:
        description: SQLite's C(PRAGMA synchronous). In YAML, C(off) needs quotes.
        type: str
        choices: ["off", normal, full, extra]
        default: full
