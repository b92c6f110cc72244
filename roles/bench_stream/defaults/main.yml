---
bench_stream_size: auto
bench_stream_threads: 0
bench_stream_repeats: 10
