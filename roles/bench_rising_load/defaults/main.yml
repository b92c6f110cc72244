---
bench_rising_load_rate: 200
bench_rising_load_peak_rate: 3000
bench_rising_load_steps: 3
bench_rising_load_step_duration: 90
bench_rising_load_interval: 2
bench_rising_load_timeout: 2
bench_rising_load_warm_up: 600
bench_rising_load_accounts: 15000
bench_rising_load_stocks: 10000
bench_rising_load_workers: 16
bench_rising_load_heap: 256m
bench_rising_load_port: 27500
