#!/bin/sh
# Makes the prepared source. It is flushed here, so that the measurement does not pay for that, and stays cached.
set -eu

if [ "$PARAM_SOURCE" = prepared ]; then
    dd if=/dev/urandom of=source bs=1M count="$PARAM_SIZE" iflag=count_bytes,fullblock conv=fdatasync status=none
fi
