# shellcheck shell=dash
# Enters a toolbox with no container. It runs in a mount namespace of its own, so that these mounts
# end with the trial. Arguments: the toolbox's root, the work directory, the host's CPUs, and pairs
# of a directory and its place below /tmp.
set -e
# A controller under nice or taskset would hand that down to native runs, and not to containers.
renice 0 -p $$
taskset -pc "$3" $$ >/dev/null
# A remount looks its directory up in the table of mounts, which has no symbolic links.
cd -P "$1"
root=$PWD
mount -o bind "$root" "$root"
mount -o remount,bind,ro "$root"
mount -t proc proc "$root/proc"
mount -o rbind /sys "$root/sys"
mount -o rbind /dev "$root/dev"
mount -t tmpfs tmpfs "$root/tmp"
mount -o bind "$2" "$root/work"
shift 3
while [ $# -gt 0 ]; do
    mkdir -p "$root$2"
    mount -o bind "$1" "$root$2"
    mount -o remount,bind,ro "$root$2"
    shift 2
done
exec env -i "$root/.layercost/busybox" chroot "$root" /.layercost/busybox sh -s
