#!/bin/sh
set -eu

if [ "$PARAM_TOOL" = wrk ]; then
    wrk_for "$PARAM_DURATION"
    exit
fi

layercost-jmeter measure
# A thread that dies logs no failure.
due=$((PARAM_THREADS * PARAM_REQUESTS))
if [ "$due" -gt 0 ] && made=$(($(wc -l <results.csv) - 1)) && [ "$made" -ne "$due" ]; then
    echo "JMeter made $made requests, and not $due." >&2
    exit 1
fi
