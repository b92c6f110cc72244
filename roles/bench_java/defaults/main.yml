---
bench_java_size: small
bench_java_duration: 1
