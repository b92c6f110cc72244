#!/bin/sh
set -eu

# fileio COMMAND OPTION...
fileio() {
    command=$1
    shift
    if [ "$PARAM_DIRECT" = true ]; then
        set -- "$@" --file-extra-flags=direct
    fi
    sysbench fileio --file-num=16 --file-total-size="$PARAM_SIZE" --file-block-size=16384 "$@" "$command"
}
