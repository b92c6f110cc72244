#!/bin/sh
# An emulated PC in a network namespace with no link out, where its sshd answers on 127.0.0.1.
# Usage: machine.sh start DIRECTORY IMAGE, or machine.sh stop DIRECTORY. Its disk outlasts a stop.
set -eu
netns=lctest-xen
dir=$2

is_running() {
    [ -f "$dir/pid" ] && grep -qsF "$dir/disk.qcow2" "/proc/$(cat "$dir/pid")/cmdline"
}

start() {
    ! is_running || return 0
    mkdir -p "$dir"
    [ -f "$dir/key" ] || ssh-keygen -q -t ed25519 -N '' -C test -f "$dir/key"
    [ -f "$dir/disk.qcow2" ] || qemu-img create -q -f qcow2 -b "$1" -F qcow2 "$dir/disk.qcow2"
    [ -e /run/netns/$netns ] || ip netns add $netns
    ip -netns $netns link set lo up
    # Xen crashes on QEMU's newer AMD models, and QEMU emulates no Intel virtualization.
    nsenter --net=/run/netns/$netns qemu-system-x86_64 -accel tcg,thread=multi -M pc -smp 2 -m 4096 \
        -cpu Opteron_G3,+svm,+npt,-rdtscp -smbios "type=1,serial=$(cat "$dir/key.pub")" \
        -drive "file=$dir/disk.qcow2,if=virtio,cache=unsafe" -device virtio-rng-pci \
        -nic user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:22-10.0.2.15:22 \
        -display none -serial "file:$dir/console.log" -pidfile "$dir/pid" -daemonize
    echo started
}

stop() {
    ! is_running || kill "$(cat "$dir/pid")"
    while is_running; do sleep 0.2; done
    [ ! -e /run/netns/$netns ] || ip netns delete $netns
}

case $1 in
start) start "$3" ;;
stop) stop ;;
esac
