#!/bin/sh
# A node: Debian with its own systemd, in namespaces and a cgroup of its own, on this computer's kernel.
# Usage: node.sh start DIRECTORY NAME TEMPLATE | node.sh stop DIRECTORY NAME
set -eu
directory=$2 name=$3
root=$directory/$name
hierarchies=$(awk '$3 ~ /^cgroup2?$/ { print $2 }' /proc/mounts)

is_running() {
    [ -s "$root.pid" ] && grep -qs "layercost-$name" "/proc/$(cat "$root.pid")/cgroup"
}

case $1 in
start)
    ! is_running || exit 0
    if [ ! -d "$root" ]; then
        cp -a "$4" "$root"
        echo "$name" >"$root/etc/hostname"
        printf '127.0.0.1 localhost %s\n' "$name" >"$root/etc/hosts"
        install -D -m 600 "$directory/key.pub" "$root/root/.ssh/authorized_keys"
    fi
    setsid "$0" isolate "$directory" "$name" </dev/null >"$root.log" 2>&1 &
    echo $! >"$root.pid"
    echo started
    ;;
isolate)
    for hierarchy in $hierarchies; do
        mkdir -p "$hierarchy/layercost-$name"
        for file in cpuset.cpus cpuset.mems; do
            [ ! -e "$hierarchy/$file" ] || cat "$hierarchy/$file" >"$hierarchy/layercost-$name/$file"
        done
        echo $$ >"$hierarchy/layercost-$name/cgroup.procs"
    done
    exec nsenter "--net=/run/netns/layercost-$name" unshare --mount --uts --ipc --cgroup --pid --kill-child \
        "$0" boot "$directory" "$name"
    ;;
boot)
    mount --bind "$root" "$root"
    cd "$root"
    mount -t proc proc proc
    # Read-only, so that udev stays off. libvirt sets up its bridge there.
    mount -t sysfs sysfs sys
    mount --bind sys/devices/virtual/net sys/devices/virtual/net
    mount -o remount,bind,ro sys
    mount -t tmpfs -o mode=755 tmpfs run
    mount -t tmpfs -o mode=755 tmpfs dev
    cp -a /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty /dev/kmsg dev
    : >dev/console
    mkdir dev/pts dev/net
    mknod -m 666 dev/net/tun c 10 200
    mount -t devpts -o newinstance,ptmxmode=666 devpts dev/pts
    ln -s pts/ptmx dev/ptmx
    [ "$hierarchies" = /sys/fs/cgroup ] || mount -t tmpfs -o mode=755 tmpfs sys/fs/cgroup
    grep -E '^\S+ /sys/fs/cgroup\S* cgroup2? ' /proc/mounts | while read -r source point type options _; do
        mkdir -p ".$point"
        mount -t "$type" -o "$options" "$source" ".$point"
    done
    # The kubelet would set these for the whole computer. It finds them set.
    for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
        kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
        file=run/.${setting##*/}
        echo "${setting#*=}" >"$file"
        [ ! -e "proc/sys/${setting%=*}" ] || mount --bind "$file" "proc/sys/${setting%=*}"
    done
    pivot_root . mnt
    umount --lazy /mnt
    mount --make-rshared /
    exec env -i container=other /lib/systemd/systemd
    ;;
stop)
    ! is_running || kill -KILL "$(cat "$root.pid")"
    for hierarchy in $hierarchies; do
        tries=0
        while [ -d "$hierarchy/layercost-$name" ] && [ $((tries += 1)) -le 100 ]; do
            find "$hierarchy/layercost-$name" -depth -type d -exec rmdir {} + 2>/dev/null || sleep 0.2
        done
    done
    rm -rf --one-file-system "${root:?}" "$root.pid" "$root.log"
    ;;
esac
