---
bench_dd_test: disk
bench_dd_source: prepared
bench_dd_size: 1g
bench_dd_block_size: 1m
