# shellcheck shell=dash
# Enters a toolbox with no container. It runs in a mount namespace of its own, so that these mounts
# end with the trial. Arguments: the toolbox's root, the work directory, and the host's CPUs.
set -e
# A controller under nice or taskset would hand that down to native runs, and not to containers.
renice 0 -p $$
taskset -pc "$3" $$ >/dev/null
mount -o bind "$1" "$1"
mount -o remount,bind,ro "$1"
mount -t proc proc "$1/proc"
mount -o rbind /sys "$1/sys"
mount -o rbind /dev "$1/dev"
mount -t tmpfs tmpfs "$1/tmp"
mount -o bind "$2" "$1/work"
exec env -i "$1/.layercost/busybox" chroot "$1" /.layercost/busybox sh -s
