#!/bin/sh
set -eu

set --
if [ "$PARAM_DIRECT" = true ]; then
    set -- "$@" -D
fi
if [ "$PARAM_FSYNC" = true ]; then
    set -- "$@" -b
fi
# -r 0 keeps the machine's memory out of the sizes, -z fixes the random order, and -f skips the tests of single bytes.
exec bonnie++ -q -f -d . -u 0:0 -m layercost -r 0 -z 1 \
    -s "$((PARAM_SIZE / 1048576)):$PARAM_BLOCK_SIZE" -n "$((PARAM_FILES / 1024))" "$@"
