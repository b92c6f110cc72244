#!/bin/sh
set -eu

set -- --threads="$PARAM_THREADS" --time="$PARAM_DURATION" --rand-seed=1 --percentile=99

case $PARAM_TEST in
cpu) exec sysbench cpu "$@" --cpu-max-prime="$PARAM_MAX_PRIME" run ;;
memory)
    # With no total, only the time ends the test. Threads that shared a block would measure their fight over it.
    exec sysbench memory "$@" --memory-block-size="$PARAM_BLOCK_SIZE" --memory-total-size=0 --memory-scope=local \
        --memory-oper="$PARAM_OPERATION" --memory-access-mode="$PARAM_ACCESS" run
    ;;
fileio) fileio run "$@" --file-test-mode="$PARAM_MODE" ;;
esac
