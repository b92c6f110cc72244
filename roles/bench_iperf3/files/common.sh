#!/bin/sh
set -eu

# iperf3 maps its buffer from a temporary file. /tmp is memory natively and the layer in Docker; this is memory in both.
if [ -w /dev/shm ]; then
    export TMPDIR=/dev/shm
fi

# A listener serves one client at a time, so each client has its own.
ports() {
    seq "$PARAM_PORT" "$((PARAM_PORT + PARAM_CLIENTS - 1))"
}
