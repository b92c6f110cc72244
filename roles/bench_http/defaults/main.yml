---
bench_http_tool: auto
bench_http_threads: 64
bench_http_ramp_up: 1
bench_http_requests: 0
bench_http_duration: 30
bench_http_warm_up: 20
bench_http_page_size: 10k
bench_http_keep_alive: true
bench_http_wrk_threads: 0
bench_http_port: 26000
