#!/bin/sh
set -eu
if [ "${LAYERCOST_TURNS-}" ]; then
    # A turn ends only once the threads sleep, so they spin for a tenth of their usual time.
    export GOMP_SPINCOUNT=30000
fi
exec layercost-stream "$PARAM_SIZE" "$PARAM_THREADS" "$PARAM_REPEATS"
