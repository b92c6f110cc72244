#!/bin/sh
set -eu

# Without snapshot isolation, as in MySQL, a write to a row that has changed waits for its lock and is not rolled back.
# Each thread prepares up to nine statements for each table, and two more.
become_server --bind-address="$LAYERCOST_LISTEN" \
    --innodb-buffer-pool-size="$PARAM_BUFFER_SIZE" --innodb-buffer-pool-size-max="$PARAM_BUFFER_SIZE" \
    --innodb-log-file-size="$PARAM_LOG_SIZE" --innodb-snapshot-isolation=OFF \
    --max-connections=$((2 * PARAM_THREADS + 10)) --back-log="$((PARAM_THREADS + 50))" --connect-timeout=600 \
    --max-prepared-stmt-count=$((2 * PARAM_THREADS * (9 * PARAM_TABLES + 2)))
