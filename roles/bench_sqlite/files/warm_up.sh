#!/bin/sh
# Makes the empty table, and writes out the statements, so that nothing but sqlite3 runs while it is timed.
set -eu

sql "$(settings) CREATE TABLE entry (id INTEGER PRIMARY KEY, body TEXT NOT NULL);" >/dev/null

# script COUNT EXPRESSION: the settings, and then the statement that EXPRESSION gives for each value from 1 to COUNT.
script() {
    printf '.output /dev/null\n%s\n.output\n' "$(settings)"
    sql "SELECT $2 FROM generate_series(1, $1)"
}

script "$PARAM_ROWS" "printf('INSERT INTO entry VALUES (%d, ''%0${ROW_BYTES}d'');', value, value)" >inserts.sql
# A large prime as the stride scatters the reads, in the same order every time.
# Only a miss prints, since sqlite3 would write each answer to the storage under test by itself.
found="SELECT 1 FROM entry WHERE id = %d AND length(body) = $ROW_BYTES"
script "$PARAM_READS" "printf('SELECT ''miss'' WHERE NOT EXISTS ($found);', value * 2147483647 % $PARAM_ROWS + 1)" >reads.sql
sync bench.db inserts.sql reads.sql
