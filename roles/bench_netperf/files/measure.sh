#!/bin/sh
# Runs one netperf test against a waiting netserver, and prints the result as CSV.
set -eu

: "${PARAM_TEST:?}" "${PARAM_DURATION:?}" "${PARAM_PORT:?}"
: "${LAYERCOST_SERVER:?}" "${LAYERCOST_LISTEN:?}"

refuse() {
    echo "netperf: $1" >&2
    exit 2
}

# netperf reads a bad or zero number as "for ever" or "the default", and says nothing.
require_positive() {
    case $2 in
    '' | 0* | *[!0-9]*) refuse "$1 must be a whole number above zero, not '$2'" ;;
    esac
}

require_positive PARAM_DURATION "$PARAM_DURATION"
require_positive PARAM_PORT "$PARAM_PORT"

case $PARAM_TEST in
TCP_STREAM | UDP_STREAM)
    require_positive PARAM_MESSAGE_SIZE "${PARAM_MESSAGE_SIZE-}"
    set -- -m "$PARAM_MESSAGE_SIZE"
    # Two decimals of kbit/s keep the digits of tiny messages. A latency column would time every send.
    unit=k
    columns=THROUGHPUT,LOCAL_SEND_THROUGHPUT,LOCAL_BYTES_SENT,REMOTE_BYTES_RECVD,LOCAL_SEND_SIZE
    ;;
TCP_RR | UDP_RR | TCP_CRR)
    set -- -r 1,1
    # The mean latency also shows the parser whether a lost packet stalled the test.
    unit=x
    columns=THROUGHPUT,MEAN_LATENCY,P50_LATENCY,P90_LATENCY,P99_LATENCY
    ;;
*) refuse "PARAM_TEST must be TCP_STREAM, UDP_STREAM, TCP_RR, UDP_RR or TCP_CRR, not '$PARAM_TEST'" ;;
esac

# This makes netserver bind its data socket to the address, which it cannot do behind NAT.
if [ "$LAYERCOST_LISTEN" = "$LAYERCOST_SERVER" ]; then
    set -- "$@" -H "$LAYERCOST_SERVER"
fi

# -R 1 lets UDP cross a router. The row ends in a word, so a cut-off row cannot pass for a whole one.
exec netperf -4 -H "$LAYERCOST_SERVER" -p "$PARAM_PORT" -t "$PARAM_TEST" -l "$PARAM_DURATION" -f "$unit" -- \
    "$@" -P ",$((PARAM_PORT + 1))" -R 1 -o "$columns,ELAPSED_TIME,PROTOCOL,THROUGHPUT_UNITS"
