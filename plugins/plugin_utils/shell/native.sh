# shellcheck shell=dash
# Enters a toolbox with no container. It runs in a mount namespace of its own, so that these mounts
# end with the trial. Arguments: the toolbox's root and the work directory.
set -e
mount -o bind "$1" "$1"
mount -o remount,bind,ro "$1"
mount -t proc proc "$1/proc"
mount -o rbind /sys "$1/sys"
mount -o rbind /dev "$1/dev"
mount -t tmpfs tmpfs "$1/tmp"
mount -o bind "$2" "$1/work"
exec env -i "$1/.layercost/busybox" chroot "$1" /.layercost/busybox sh -s
