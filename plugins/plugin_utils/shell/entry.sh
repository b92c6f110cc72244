# shellcheck shell=dash disable=SC2154
# The first process inside the toolbox, the same under every runtime. Standard output is the
# benchmark's alone. What the stack looks like from in here goes to standard error.
# Given: name, side, limit.

seen() {
    local value
    if read -r value 2>/dev/null <"$2"; then
        echo "@seen $1 $value"
    fi
}

look_around() {
    seen storage /work/.layercost-storage
    seen kernel /proc/sys/kernel/osrelease
    seen cpu_max /sys/fs/cgroup/cpu.max
    seen cpu_quota /sys/fs/cgroup/cpu/cpu.cfs_quota_us
    seen cpu_period /sys/fs/cgroup/cpu/cpu.cfs_period_us
    seen memory_max /sys/fs/cgroup/memory.max
    seen memory_max /sys/fs/cgroup/memory/memory.limit_in_bytes
    ip -o -4 addr | awk '
        $3 == "inet" { print "@seen address", $4 }
        $1 == "Cpus_allowed_list:" { print "@seen allowed_cpus", $2 }
        FILENAME ~ /stat$/ { sub(/.*\) /, ""); print "@seen nice", $17; print "@seen policy", $39 }
        $1 == "Seccomp:" { print "@seen seccomp", $2 }
        $5 == "/" || $5 == "/work" { point = $5; sub(/.* - /, ""); print "@seen mount", point, $1 }
    ' - /proc/self/stat /proc/self/status /proc/self/mountinfo
}

prepare() {
    # For sweep.sh. A container whose root is read-only has its engine to end it.
    true 2>/dev/null >"/tmp/.$name"
    look_around >&2
    export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp
    # shellcheck disable=SC1091
    . /.layercost/environment
    export LC_ALL=C
    # What a crash of the host left. Every other ending removes its own directory.
    for old in "/work/layercost-"*"-$side"; do
        [ ! -e "$old" ] || rm -rf "$old"
    done
    mkdir "/work/$name" && cd "/work/$name" || exit
}

use_cpus() {
    taskset -pc "$1" $$ >/dev/null || exit
    echo "@seen pinned_cpus $1" >&2
}

settle() {
    echo "@seen work_size $(($(stat -f -c '%b * %S' /work)))" >&2
    # What starting the container wrote must not be flushed on the benchmark's time.
    sync
}

# The toolbox's own shell runs a benchmark, since BusyBox would put its applets before the real programs.
begin() {
    /bin/sh -c "$1" &
    job=$!
    {
        sleep "$limit"
        echo @expired >&2
        kill -KILL "$job"
    } &
}

conclude() {
    local status
    wait "$job"
    status=$?
    cd / && rm -rf "/work/${name:?}"
    return "$status"
}

# serve START READY
serve() {
    begin "$1"
    until /bin/sh -c "$2" >/dev/null 2>&1; do
        kill -0 "$job" 2>/dev/null || break
        usleep 10000
    done
    ! kill -0 "$job" 2>/dev/null || echo @ready >&2
    conclude
}

# run MEASURE
run() {
    begin "$1"
    conclude
}
