---
monitor_interval: 1
monitor_quiet_wait: 30
monitor_quiet_cpus: 0.5
monitor_quiet_steal_pct: 5
monitor_repeats: 2
monitor_meter_command: ""
monitor_meter_url: ""
monitor_meter_json: ""
monitor_meter_user: ""
monitor_meter_ca_file: ""
monitor_meter_interval: 1
monitor_bmc: false
monitor_bmc_address: ""
monitor_bmc_user: ""
monitor_bmc_options: ""
monitor_sysfs: /sys
