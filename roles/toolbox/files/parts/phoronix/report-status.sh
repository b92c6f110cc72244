#!/bin/sh
# Runs a test. PTS ignores its exit status unless it is in this file, and would report the time that a crash took.
"$@" || echo "$?" >"${LOG_FILE%/*}/test-exit-status"
