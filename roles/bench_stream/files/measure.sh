#!/bin/sh
set -eu
if [ "${LAYERCOST_TURNS-}" ]; then
    # A turn ends only once the threads sleep, so they spin for a tenth of their usual time.
    export GOMP_SPINCOUNT=30000
    # A thread that slept must wake on the NUMA node that has its memory.
    export OMP_PROC_BIND=spread
elif [ "$PARAM_THREADS" -ge "$(nproc)" ]; then
    # Each thread stays near its memory. With fewer threads, several instances would all bind to the same few CPUs.
    export OMP_PROC_BIND=spread
fi
exec layercost-stream "$PARAM_SIZE" "$PARAM_THREADS" "$PARAM_REPEATS"
