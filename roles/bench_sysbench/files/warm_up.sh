#!/bin/sh
set -eu

if [ "$PARAM_TEST" = fileio ]; then
    fileio prepare
    # Writing the files left them in the page cache.
    for file in test_file.*; do
        dd of="$file" oflag=nocache conv=notrunc,fdatasync count=0 status=none
    done
fi
