#!/bin/sh
# Times one sqlite3 process for the inserts and one for the reads. Each statement is a transaction.
set -eu

row_bytes=100

# quiet_settings: prints the settings, in a form that makes sqlite3 print nothing for them.
quiet_settings() {
    printf '.output /dev/null\n%s\n.output\n' "$(settings)"
}

# inserts: prints the settings, and then one statement for ever. Its writer sleeps while the pipe is full.
inserts() {
    quiet_settings
    yes "INSERT INTO entry (body) VALUES ('$(printf "%0${row_bytes}d" 0)');" 2>/dev/null
}

insert_for_duration() {
    status=0
    inserts | timeout --foreground "$PARAM_DURATION" sqlite3 -batch -bail -init /dev/null bench.db || status=$?
    # Only this status says that the time was up. The transaction that was cut off is rolled back, and is not counted.
    [ "$status" = 124 ]
}

insert_rows() {
    inserts | head -n "$((PARAM_ROWS + $(quiet_settings | wc -l)))" | sql
}

date '+@work_began %s.%N' >&2
began=$(date +%s%N)
if [ "$PARAM_ROWS" = 0 ]; then
    insert_for_duration
else
    insert_rows
fi
insert_time=$(($(date +%s%N) - began))
date '+@work_ended %s.%N' >&2

stored=$(sql 'SELECT count(*) FROM entry')
if [ "$stored" = 0 ]; then
    echo "sqlite3: not one transaction ended in time. Raise duration." >&2
    exit 1
fi

# A large prime as the stride scatters the reads, in the same order every time.
# Only a miss prints, since sqlite3 would write each answer to the storage under test by itself.
found="SELECT 1 FROM entry WHERE id = %d AND length(body) = $row_bytes"
statement="printf('SELECT ''miss'' WHERE NOT EXISTS ($found);', value * 2147483647 % $stored + 1)"
quiet_settings >reads.sql
sql "SELECT $statement FROM generate_series(1, $PARAM_READS)" >>reads.sql
sync reads.sql

began=$(date +%s%N)
sql <reads.sql >reads.out
read_time=$(($(date +%s%N) - began))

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
inserts: $((PARAM_ROWS ? PARAM_ROWS : stored))
insert time: $insert_time ns
rows stored: $stored
reads: $PARAM_READS
read time: $read_time ns
rows found: $((PARAM_READS - $(wc -l <reads.out)))
end of layercost-sqlite
REPORT
