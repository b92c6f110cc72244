#!/bin/sh
# Starts the load generator, which stays for measure.sh, since it must be warm too.
set -eu

mkfifo go warm
# Each visit that is under way takes a few kilobytes.
heap=$((128 + PARAM_PEAK_RATE * (${PARAM_TIMEOUT%.*} + 1) / 500))
flock running layercost-java "${heap}m" -cp /opt/visits layercost.visits.Visits 0<>go >warm &
read -r _ <warm
