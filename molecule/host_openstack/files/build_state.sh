#!/bin/sh
# Sets a cloud up once, and keeps its databases and keys. Each start of the cloud begins with a copy of them.
# Usage: build_state.sh STATE TREE
set -eu
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
ln -s "$2" "$work/tree"

# With a /run of its own, its namespaces cannot be mistaken for those of a cloud that is running.
# shellcheck disable=SC2016
unshare --mount --pid --fork --kill-child --mount-proc \
    sh -ec 'mount -t tmpfs tmpfs /run && "$0" install "$1"' "$here/cloud.sh" "$work"
rm -r "$work/state/log"
mv "$work/state" "$1"
