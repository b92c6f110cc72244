#!/bin/sh
# Writes every block once. Space that is only reserved is read without the disk, and costs more at its first write.
set -eu

if [ "$PARAM_DIRECT" = true ] && ! said=$(dd if=/dev/zero of=probe bs=4096 count=1 oflag=direct 2>&1); then
    printf '%s\n' "$said" >&2
    case $said in
    *'Invalid argument'*) echo "This storage refuses direct I/O, as tmpfs does before Linux 6.6. Set direct: false." >&2 ;;
    esac
    exit 1
fi
rm -f probe

# Fresh random bytes for each block, so that storage which compresses or deduplicates has to keep them all.
fio_on_files --rw=write --bs=1m --ioengine=psync --refill_buffers --output-format=terse >/dev/null

# With the seed of measure.sh, that would find its first blocks in the drive's cache.
if [ "$PARAM_WARM_UP" -gt 0 ]; then
    run_pattern "$PARAM_WARM_UP" --randseed=2 --output-format=terse >/dev/null
fi
