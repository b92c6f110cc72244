#!/bin/sh
set -eu

if [ "$PARAM_TOOL" = wrk ]; then
    [ "$PARAM_WARM_UP" -eq 0 ] || wrk_for "$PARAM_WARM_UP"
    exit
fi

if [ "$PARAM_REQUESTS" -eq 0 ]; then
    loops=-1 seconds=$PARAM_DURATION
else
    loops=$PARAM_REQUESTS seconds=0
fi
# Each thread has an HTTP client of its own, and holds its last response while it reads the next.
heap=$((64 * 1048576 + PARAM_THREADS * (131072 + 4 * PARAM_PAGE_SIZE)))
exec layercost-jmeter warm-up "$heap" /opt/apache/page.jmx "$PARAM_WARM_UP" "$seconds" \
    HOST="$LAYERCOST_SERVER" PORT="$PARAM_PORT" THREADS="$PARAM_THREADS" RAMP="$PARAM_RAMP_UP" \
    LOOPS="$loops" KEEP_ALIVE="$PARAM_KEEP_ALIVE"
