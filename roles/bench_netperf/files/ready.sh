#!/bin/sh
# Looks for the listening socket. A test connection would make netserver start a test of its own.
set -eu
grep -q "$(printf ':%04X 00000000:0000 0A' "$PARAM_PORT")" /proc/net/tcp
