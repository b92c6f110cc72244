---
bench_iozone_size: 100m
bench_iozone_record_size: 64k
bench_iozone_direct: true
bench_iozone_fsync: true
