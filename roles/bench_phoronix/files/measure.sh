#!/bin/sh
# shellcheck disable=SC2154
set -eu

ln -sT "$PWD" "$home"
export FORCE_TIMES_TO_RUN="$PARAM_RUNS" TEST_RESULTS_NAME=trial TEST_RESULTS_IDENTIFIER=trial
if [ "$PARAM_CHECK_EXIT_STATUS" = true ]; then
    export EXECUTE_BINARY_PREPEND=/opt/phoronix/report-status.sh
fi
pts batch-run

[ -f test-results/trial/composite.xml ] || refuse "PTS ran no test."
cat test-results/trial/composite.xml
