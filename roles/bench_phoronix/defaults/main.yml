---
bench_phoronix_source: ""
bench_phoronix_profiles: ""
bench_phoronix_test: ""
bench_phoronix_options: ""
bench_phoronix_results: 1
bench_phoronix_headline: ""
bench_phoronix_combine: ask
bench_phoronix_runs: 3
bench_phoronix_check_exit_status: true
bench_phoronix_suite: cpu
bench_phoronix_seconds: 300
bench_phoronix_install_seconds: 300
bench_phoronix_disk: 1g
bench_phoronix_memory: 256m
