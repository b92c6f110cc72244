---
bench_sqlite_rows: 0
bench_sqlite_duration: 10
bench_sqlite_reads: 500000
bench_sqlite_journal_mode: delete
bench_sqlite_synchronous: full
