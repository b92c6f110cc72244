---
bench_linpack_size: 2000
bench_linpack_threads: 1
bench_linpack_duration: 1
