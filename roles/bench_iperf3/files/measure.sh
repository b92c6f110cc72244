#!/bin/sh
# Runs all clients at once, and prints a JSON list of their reports, each with the time at which it ended.
set -eu

# Left alone, iperf3 sends UDP at 1 Mbit/s, in datagrams whose size follows the interface.
set -- --bitrate "${PARAM_RATE_MBIT}M"
if [ "$PARAM_PROTOCOL" = udp ]; then
    set -- "$@" --udp --length "$PARAM_DATAGRAM_SIZE"
fi

clients=
for port in $(ports); do
    {
        iperf3 --client "$LAYERCOST_SERVER" --version4 --port "$port" --time "$PARAM_DURATION" --interval 0 --json \
            "$@" >"$port.json"
        date +%s.%N >"$port.ended"
    } &
    clients="$clients $!"
done

failed=false
for client in $clients; do
    wait "$client" || failed=true
done
if "$failed"; then
    grep -H '"error":' ./*.json >&2
    exit 1
fi

# iperf3 can also fail with the status 0. The parser finds that in its report.
before='['
for port in $(ports); do
    printf '%s{"ended": %s, "report":\n' "$before" "$(cat "$port.ended")"
    cat "$port.json"
    before='},'
done
echo '}]'
