---
bench_java_size: small
bench_java_duration: 1
bench_java_warm_up: true
