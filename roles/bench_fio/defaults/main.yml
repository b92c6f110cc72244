---
bench_fio_pattern: randread
bench_fio_block_size: 4k
bench_fio_size: auto
bench_fio_jobs: 1
bench_fio_engine: libaio
bench_fio_depth: 1
bench_fio_direct: true
bench_fio_sync: false
bench_fio_read_pct: 50
bench_fio_warm_up: 2
bench_fio_duration: 10
