#!/bin/sh
# Times one sqlite3 process for the inserts and one for the reads. Each statement is a transaction.
set -eu

nanoseconds_for() {
    began=$(date +%s%N)
    sql <"$1.sql" >"$1.out" || exit
    echo "$(($(date +%s%N) - began))"
}

insert_time=$(nanoseconds_for inserts)
read_time=$(nanoseconds_for reads)

# SQLite keeps its old journal mode, with no error, where it cannot have the new one.
journal_mode=$(sql "PRAGMA journal_mode = $PARAM_JOURNAL_MODE")
if [ "$journal_mode" != "$PARAM_JOURNAL_MODE" ]; then
    echo "sqlite3: this storage gives the journal mode $journal_mode, not $PARAM_JOURNAL_MODE" >&2
    exit 1
fi

cat <<REPORT
layercost-sqlite 1 (SQLite $(sql 'SELECT sqlite_version()'))
journal mode: $journal_mode
synchronous: $PARAM_SYNCHRONOUS
inserts: $PARAM_ROWS
insert time: $insert_time ns
rows stored: $(sql 'SELECT count(*) FROM entry')
reads: $PARAM_READS
read time: $read_time ns
rows found: $((PARAM_READS - $(wc -l <reads.out)))
end of layercost-sqlite
REPORT
