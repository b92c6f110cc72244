#!/bin/sh
set -eu

run_test "$PARAM_DURATION" 3 --histogram --percentile=99
