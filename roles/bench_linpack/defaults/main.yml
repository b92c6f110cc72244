---
bench_linpack_size: 0
bench_linpack_threads: 1
bench_linpack_duration: 1
