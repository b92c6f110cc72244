#!/bin/sh
set -eu
exec layercost-stream "$PARAM_SIZE" "$PARAM_THREADS" "$PARAM_REPEATS"
