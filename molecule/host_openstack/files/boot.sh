#!/bin/sh
# The first process in the cloud's namespaces. It mounts the cloud's system and enters it. cloud.sh starts it.
# Usage: boot.sh DIRECTORY
set -eu
cd "$1"
mount -t overlay -o lowerdir=tree/,upperdir=system/changes,workdir=system/work overlay system/root
mkdir system/root/state
mount --bind state system/root/state
cd system/root

# Of the kernel's settings, only those of the cloud's own network namespace can be written.
mount -t proc proc proc
mount --bind proc/sys proc/sys
mount --bind proc/sys/net proc/sys/net
mount -o remount,bind,ro proc/sys
mount -t sysfs sysfs sys
mount --bind sys/devices/virtual/net sys/devices/virtual/net
mount -o remount,bind,ro sys

mount -t tmpfs -o mode=755 tmpfs run
mount -t tmpfs -o mode=755 tmpfs dev
cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty dev
mkdir dev/pts dev/net dev/shm run/lock
mknod -m 666 dev/net/tun c 10 200
mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
ln -s pts/ptmx dev/ptmx
ln -s /proc/self/fd dev/fd

hostname qemu-1
printf '127.0.0.1 localhost\n10.220.0.1 qemu-1\n' >etc/hosts
pivot_root . mnt
umount --lazy /mnt
: >/booted
exec env -i /usr/bin/tini -- /usr/bin/sleep infinity
