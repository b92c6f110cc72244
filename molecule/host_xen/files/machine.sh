#!/bin/sh
# An emulated PC in a network namespace with no link out, where its sshd answers on 127.0.0.1.
# Usage: machine.sh start DIRECTORY IMAGE NUMA-NODES, or machine.sh stop DIRECTORY. Its disk outlasts a stop.
set -eu
netns=lctest-xen
dir=$2

is_running() {
    [ -f "$dir/pid" ] && grep -qsF "$dir" "/proc/$(cat "$dir/pid")/cmdline"
}

# Each boot gets a new QEMU. The code that the last one translated would slow Xen's start by many minutes.
# Xen crashes on QEMU's newer AMD models, and QEMU emulates no Intel virtualization.
run() {
    echo $$ >"$dir/pid"
    if [ "$1" = 2 ]; then
        set -- -smp 2,sockets=2
        for node in 0 1; do
            set -- "$@" -object "memory-backend-ram,id=ram$node,size=2G" -numa "node,cpus=$node,memdev=ram$node"
        done
    else
        set -- -smp 2
    fi
    while nsenter --net=/run/netns/$netns qemu-system-x86_64 -accel tcg,thread=multi -M pc "$@" -m 4096 -no-reboot \
        -cpu Opteron_G3,+svm,+npt,-rdtscp,-misalignsse -smbios "type=1,serial=$(cat "$dir/key.pub")" \
        -drive "file=$dir/disk.qcow2,if=virtio,cache=unsafe" -device virtio-rng-pci \
        -nic user,model=virtio-net-pci,restrict=on,hostfwd=tcp:127.0.0.1:22-10.0.2.15:22 \
        -display none -chardev "file,id=log,path=$dir/console.log,append=on" -serial chardev:log; do :; done
}

start() {
    ! is_running || return 0
    mkdir -p "$dir"
    [ -f "$dir/key" ] || ssh-keygen -q -t ed25519 -N '' -C test -f "$dir/key"
    [ -f "$dir/disk.qcow2" ] || qemu-img create -q -f qcow2 -b "$1" -F qcow2 "$dir/disk.qcow2"
    [ -e /run/netns/$netns ] || ip netns add $netns
    ip -netns $netns link set lo up
    setsid --fork "$0" run "$dir" "$2" </dev/null >>"$dir/qemu.log" 2>&1
    echo started
}

stop() {
    if is_running; then
        group=$(cat "$dir/pid")
        kill -TERM "-$group"
        while ip netns pids $netns | grep -q .; do sleep 0.2; done
    fi
    [ ! -e /run/netns/$netns ] || ip netns delete $netns
}

case $1 in
start) start "$3" "$4" ;;
run) run "$3" ;;
stop) stop ;;
esac
