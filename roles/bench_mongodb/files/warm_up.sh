#!/bin/sh
# Starts the client, and leaves it waiting for measure.sh with its connections open and its code compiled.
set -eu

case $PARAM_WORKLOAD in
a) set -- readproportion=0.5 updateproportion=0.5 ;;
b) set -- readproportion=0.95 updateproportion=0.05 ;;
c) set -- readproportion=1 updateproportion=0 ;;
f) set -- readproportion=0.5 updateproportion=0 readmodifywriteproportion=0.5 ;;
*)
    echo "mongodb: PARAM_WORKLOAD must be a, b, c or f, not '$PARAM_WORKLOAD'" >&2
    exit 2
    ;;
esac

mkfifo go events
{
    status=0
    # Opened for reading and writing, a pipe waits for nobody.
    ycsb Run "$@" host="$LAYERCOST_SERVER" threadcount="$PARAM_THREADS" journal="$PARAM_JOURNAL" events=events \
        requestdistribution=zipfian hdrhistogram.percentiles=50,95,99 warmuptime="$PARAM_WARM_UP" \
        maxexecutiontime="${PARAM_DURATION:-0}" operationcount="$PARAM_OPERATIONS" <>go || status=$?
    echo "$status" >events
} >report &

read -r event <events
[ "$event" = warm ]
