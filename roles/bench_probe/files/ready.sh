#!/bin/sh
# Looks for the listening socket.
grep -q "$(printf ':%04X 00000000:0000 0A' "$PARAM_PORT")" /proc/net/tcp
