---
argument_specs:
  main:
    short_description: Measure ten file operations with IOzone
    description:
      - Runs on the play's host, and sets C(bench_iozone_samples).
    options:
      bench_iozone_size:
        description: The size of the file.
        type: raw
        default: 100m
      bench_iozone_record_size:
        description: The size of each read and write.
        type: raw
        default: 64k
      bench_iozone_direct:
        description: Bypass the page cache, except in C(fwrite) and C(fread). tmpfs allows this only since Linux 6.6.
        type: bool
        default: true
      bench_iozone_fsync:
        description: Count the time that it takes to flush the writes to the disk.
        type: bool
        default: true
