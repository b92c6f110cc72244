---
bench_sqlite_rows: 5000
bench_sqlite_reads: 500000
bench_sqlite_journal_mode: delete
bench_sqlite_synchronous: full
