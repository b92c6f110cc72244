---
bench_mysql_rows: 1000000
bench_mysql_tables: 1
bench_mysql_buffer_size: 512m
bench_mysql_log_size: 96m
bench_mysql_threads: 8
bench_mysql_test: read_write
bench_mysql_distribution: special
bench_mysql_warm_up: 15
bench_mysql_duration: 30
bench_mysql_port: 24000
