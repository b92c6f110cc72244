#!/bin/sh
set -eu

# Write and rewrite, read and reread, random, reverse, stride, fwrite, fread.
set -- -i 0 -i 1 -i 2 -i 3 -i 5 -i 6 -i 7
if [ "$PARAM_DIRECT" = true ]; then
    set -- "$@" -I
fi
if [ "$PARAM_FSYNC" = true ]; then
    set -- "$@" -e
fi
exec iozone "$@" -s "$((PARAM_SIZE / 1024))k" -r "$((PARAM_RECORD_SIZE / 1024))k" -f iozone.tmp
