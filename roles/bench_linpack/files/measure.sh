#!/bin/sh
set -eu
exec layercost-linpack "$PARAM_SIZE" "$PARAM_THREADS" "$PARAM_DURATION"
