#!/bin/sh
# Stands in for swapoff AREA and swapon [-p PRIORITY] AREA, on the table of the tree that it lies in.
set -eu
table=${0%/*}/../proc/swaps
priority=$((-2 - $(grep -c ' -[0-9]*$' "$table" || :)))
if [ "$1" = -p ]; then
    priority=$2
    shift 2
fi
name=$(printf '%s' "$1" | sed 's/ /\\040/g')
case $0 in
*swapon) printf '%s file 4194304 0 %s\n' "$name" "$priority" >>"$table" ;;
*swapoff) grep -vF "$name " "$table" >"$table.new" && mv "$table.new" "$table" ;;
esac
