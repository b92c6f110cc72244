---
title: file writes (IOzone)
parser: iozone
suite: disk
headline: write
work: fixed
has_phases: true
in_step: [write]
axes: [storage]
drop_caches: true
# The C library's streams cannot do direct I/O.
cached: "{{ ['fread', 'freread'] if direct else ['*read'] }}"
# Ten passes at 1 GB/s, and with direct I/O a wait of 0.1 ms for each record.
seconds: "{{ 10 * size * (1e-9 + (1e-4 / record_size if direct else 1e-9)) }}"
disk: "{{ size }}"
memory: "{{ 32 * 2 ** 20 + 2 * record_size }}"
direct_io: "{{ direct }}"
parameters:
  size: {is_size: true, least: 65536, most: 17592186044416, smoke: 64m}
  record_size: {is_size: true, least: 1024, most: 16777216}
checks:
  - that: "{{ size % 1024 == 0 and record_size % 1024 == 0 }}"
    otherwise: IOzone counts in KiB, so write size and record_size with k, m or g, as in 100m.
  - that: "{{ size >= 4 * record_size }}"
    otherwise: size must be at least four times record_size.
  - that: "{{ not direct or record_size % 4096 == 0 }}"
    otherwise: direct I/O needs a record_size that is a multiple of 4k.
