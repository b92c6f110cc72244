#!/bin/sh
# Reads our listeners' own logs: an open port could be another program's, and a test connection would start a test.
set -eu

for port in $(ports); do
    grep -q "^Server listening on $port" "$port.log"
done
