---
bench_app_war: ""
bench_app_database_script: ""
bench_app_javax: false
bench_app_accounts: 15000
bench_app_stocks: 10000
bench_app_holdings: 5
bench_app_test_plan: ""
bench_app_properties: ""
bench_app_threads: 50
bench_app_warm_up: 60
bench_app_duration: 60
bench_app_interval: 6
bench_app_heap: 1g
bench_app_collector_threads: 0
bench_app_port: 27000
