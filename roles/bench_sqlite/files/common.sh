#!/bin/sh
set -eu

# All but the journal mode wal last for one connection only, so every connection sets them.
settings() {
    echo "PRAGMA journal_mode = $PARAM_JOURNAL_MODE; PRAGMA synchronous = $PARAM_SYNCHRONOUS;"
    echo "PRAGMA cache_size = -2000; PRAGMA mmap_size = 0; PRAGMA temp_store = memory;"
}

sql() {
    sqlite3 -batch -bail -init /dev/null bench.db "$@"
}
