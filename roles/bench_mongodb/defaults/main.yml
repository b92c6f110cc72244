---
bench_mongodb_size: 500MB
bench_mongodb_workload: a
bench_mongodb_threads: 0
bench_mongodb_cache_size: 1g
bench_mongodb_journal: true
bench_mongodb_warm_up: 30
bench_mongodb_duration: 60
bench_mongodb_operations: 0
bench_mongodb_port: 25000
