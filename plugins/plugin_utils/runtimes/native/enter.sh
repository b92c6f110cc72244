# shellcheck shell=dash
# Enters a toolbox with no container. It runs in a mount namespace of its own, so that these mounts
# end with the trial. Arguments: the toolbox's root, the work directory, the host's CPUs, the cgroups
# to join, and pairs of a directory and its place below /tmp.
set -e
# If the controller runs under nice or taskset, native runs would inherit that, and containers would not.
renice 0 -p $$
taskset -pc "$3" $$ >/dev/null
# The same goes for a limit on the login's cgroup.
for cgroup in $4; do
    echo $$ >"$cgroup/cgroup.procs"
done
# A remount looks its directory up in the table of mounts, which has no symbolic links.
cd -P "$1"
# The toolbox is mounted on one of its own empty directories, where it can be made read-only.
root=$PWD/tmp
# One mount command does all six. The work directory is named by a descriptor, so that its path needs no escapes.
mount -a -T /proc/self/fd/3 4<"$2" 3<<TABLE
./ ./tmp none bind
proc ./tmp/proc proc rw
/sys ./tmp/sys none rbind
/dev ./tmp/dev none rbind
tmpfs ./tmp/tmp tmpfs rw
/proc/self/fd/4 ./tmp/work none bind
TABLE
mount -o remount,bind,ro "$root"
shift 4
while [ $# -gt 0 ]; do
    mkdir -p "$root$2"
    mount -o bind "$1" "$root$2"
    mount -o remount,bind,ro "$root$2"
    shift 2
done
exec chroot "$root" /.layercost/busybox sh -s
