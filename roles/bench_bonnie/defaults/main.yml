---
bench_bonnie_size: 4g
bench_bonnie_block_size: 64k
bench_bonnie_files: 131072
bench_bonnie_direct: true
bench_bonnie_fsync: false
