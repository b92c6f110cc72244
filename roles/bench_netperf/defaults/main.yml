---
bench_netperf_test: TCP_STREAM
bench_netperf_message_size: auto
bench_netperf_duration: 10
bench_netperf_target_is: server
bench_netperf_port: 22865
