# shellcheck shell=dash
# Enters a toolbox with no container. It runs in a mount namespace of its own, so that these mounts
# end with the trial. Arguments: the toolbox's root, the work directory, the host's CPUs, and pairs
# of a directory and its place below /tmp.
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
root=$1
shift 3
while [ $# -gt 0 ]; do
    mkdir -p "$root$2"
    mount -o bind "$1" "$root$2"
    mount -o remount,bind,ro "$root$2"
    shift 2
done
exec env -i "$root/.layercost/busybox" chroot "$root" /.layercost/busybox sh -s
