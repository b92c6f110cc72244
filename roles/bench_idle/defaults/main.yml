---
bench_idle_settle: 10
bench_idle_duration: 20
