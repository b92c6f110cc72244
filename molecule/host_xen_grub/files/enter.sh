#!/bin/sh
# Like chroot, but the command sees neither the network nor the processes nor the disks of this machine.
# Usage: enter.sh ROOT COMMAND...
# shellcheck disable=SC2016
exec unshare --mount --net --pid --fork sh -ec 'mount -t proc -o ro proc "$1/proc" && exec chroot "$@"' sh "$@"
