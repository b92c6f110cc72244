---
bench_sysbench_test: cpu
bench_sysbench_threads: 1
bench_sysbench_duration: 10
bench_sysbench_max_prime: 10000
bench_sysbench_block_size: 256m
bench_sysbench_operation: write
bench_sysbench_access: seq
bench_sysbench_size: 1g
bench_sysbench_mode: rndrw
bench_sysbench_direct: true
