---
bench_command_load: ""
bench_command_warm_up: ""
bench_command_metrics: {}
bench_command_headline: time
bench_command_suite: cpu
bench_command_image: ""
bench_command_toolbox: core
bench_command_files: ""
bench_command_uses_storage: false
bench_command_uses_network: false
bench_command_seconds: 10
bench_command_disk: 1m
