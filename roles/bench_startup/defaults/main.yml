---
bench_startup_boot_guests: false
bench_startup_port: 22900
