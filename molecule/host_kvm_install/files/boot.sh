#!/bin/sh
# The first process of a scratch root.
set -eu

# libvirt writes to the settings of its network namespace.
mount -o remount,bind,rw /proc/sys
# In a runlevel, Debian's packages start their services as on a real host.
printf '#!/bin/sh\necho N 2\n' >/sbin/runlevel
# No guest runs here, so libvirt needs no cgroups, and its init script is to mount none.
umount --recursive /sys/fs/cgroup

: >/run/booted
# A shell that waits reaps the orphans too.
while :; do sleep 3600; done
