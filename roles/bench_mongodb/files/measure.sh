#!/bin/sh
# Releases the client that warm_up.sh left waiting, and prints its report.
set -eu

echo 1<>go
read -r status <events
cat report
exit "$status"
