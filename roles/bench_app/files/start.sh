#!/bin/sh
set -eu

set --
if [ "$PARAM_COLLECTOR_THREADS" -gt 1 ]; then
    set -- -XX:-UseSerialGC -XX:+UseParallelGC -XX:ParallelGCThreads="$PARAM_COLLECTOR_THREADS"
fi
exec layercost-tomcat "$PARAM_HEAP" "$PARAM_PORT" $((PARAM_THREADS + 8)) "$@"
