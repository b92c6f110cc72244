---
bench_stream_size: 1g
bench_stream_threads: 1
bench_stream_repeats: 10
