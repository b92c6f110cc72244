# shellcheck shell=dash disable=SC2154
# Finds the files that count what QEMU and KVM do for a host's guests. monitor/counters.sh has the form of the lines.
# Reads: procfs. The working directory is /sys.

# list_threads PROCESS: prints the lines for a QEMU process, given as its directory in /proc. libvirt has QEMU name its
# threads. The other threads come and go, so their time is that of the whole process less that of the named ones.
list_threads() {
    local thread name exits has_vcpus=''
    for thread in "$1"/task/*; do
        read -r name 2>/dev/null <"$thread/comm" || continue
        case $name in
        'CPU '*/* | 'ALL CPUs/'*)
            has_vcpus=yes
            echo "ticks vcpu_time 1 $thread/stat"
            echo "ticks qemu_time -1 $thread/stat"
            ;;
        vhost-*)
            echo "ticks vhost_time 1 $thread/stat"
            echo "ticks qemu_time -1 $thread/stat"
            ;;
        esac
    done
    [ "$has_vcpus" ] || return 0
    echo "ticks qemu_time 1 $1/stat"
    for exits in kernel/debug/kvm/"${1##*/}"-*/exits; do
        echo "number vm_exits 1 $exits"
    done
}

# list_guest_counters: prints the lines for all guests of the host. Those that take no part in the trial are paused.
list_guest_counters() {
    local file name
    for file in "$procfs"/[0-9]*/comm; do
        read -r name 2>/dev/null <"$file" || continue
        case $name in
        qemu* | kvm) list_threads "${file%/comm}" ;;
        # Before Linux 6.4, vhost's threads were the kernel's and not QEMU's.
        vhost-*) echo "ticks vhost_time 1 ${file%/comm}/stat" ;;
        esac
    done
}
