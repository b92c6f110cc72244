#!/bin/sh
# Builds what the cache lacks, and links it into DIRECTORY as tree, initial-state and guest.qcow2.
# It prints a line for each part that it has built or linked.
# Usage: build.sh DIRECTORY CACHE MIRROR
set -eu
directory=$1 cache=$2 mirror=$3
here=$(dirname "$(readlink -f "$0")")

# digest PATH...: names the content of these files and directories.
digest() {
    (cd "$here" && find "$@" -type f ! -name '*.pyc' -exec sha256sum {} +) | LC_ALL=C sort | sha256sum | cut -c-16
}

# provide NAME CACHED SCRIPT ARGUMENT
provide() {
    if [ ! -e "$2" ]; then
        "$here/$3" "$2" "$4" >&2
        echo "built $1"
    fi
    if [ "$(readlink "$directory/$1")" != "$2" ]; then
        ln -sfn "$2" "$directory/$1"
        echo "linked $1"
    fi
}

mkdir -p "$directory" "$cache"
tree=$cache/test-openstack-tree-$(digest build_tree.sh)
state=$cache/test-openstack-state-$(digest build_tree.sh build_state.sh inside)
image=$cache/test-openstack-guest-$(digest build_image.sh configure_image.sh).qcow2

provide tree "$tree" build_tree.sh "$mirror"
provide initial-state "$state" build_state.sh "$tree"
provide guest.qcow2 "$image" build_image.sh "$mirror"
