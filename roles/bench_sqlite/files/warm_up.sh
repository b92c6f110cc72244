#!/bin/sh
# Makes the empty table.
set -eu

sql "$(settings) CREATE TABLE entry (id INTEGER PRIMARY KEY, body TEXT NOT NULL);" >/dev/null
sync bench.db
