---
argument_specs:
  main:
    short_description: Measure small transactions with SQLite
    description:
      - Runs once on the play's host, and sets C(bench_sqlite_samples).
    options:
      bench_sqlite_rows:
        description: How many rows of 100 bytes are inserted, each in a transaction of its own.
        type: int
        default: 5000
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
