---
bench_probe_test: syscall
bench_probe_duration: 1
bench_probe_size: auto
bench_probe_message_size: 64k
bench_probe_port: 24700
