#!/bin/sh
set -eu
if [ "${LAYERCOST_TURNS-}" ]; then
    # A turn ends only once the threads sleep, so they spin for 2**22 cycles, which is about a millisecond.
    export OPENBLAS_THREAD_TIMEOUT=22
fi
exec layercost-linpack "$PARAM_SIZE" "$PARAM_THREADS" "$PARAM_DURATION"
