#!/bin/sh
# Leaves a data directory with YCSB's records.
set -eu

become_server 127.0.0.1 $((512 * 1024 * 1024)) &
server=$!
trap 'kill "$server" 2>/dev/null' EXIT
until server_listens; do
    kill -0 "$server" 2>/dev/null
    sleep 0.1
done

ycsb Load host=127.0.0.1 threadcount=1

trap - EXIT
kill "$server"
wait "$server"
# After a clean shutdown the journal holds nothing that is needed, and every trial would copy its 300 MB.
rm -r key data/journal
