#!/bin/sh
# Runs a listener for each client, and fails as soon as one of them ends.
set -eu

trap 'exit 1' USR1
for port in $(ports); do
    {
        iperf3 --server --version4 --bind "$LAYERCOST_LISTEN" --port "$port" --interval 0 --forceflush >"$port.log" ||
            echo "iperf3: the listener on port $port failed" >&2
        kill -USR1 $$
    } &
done
wait
