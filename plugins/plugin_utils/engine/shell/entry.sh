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

observe_stack() {
    echo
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
        $5 == "/work" { print "@seen work_source", $4 }
        $5 == "/" || $5 == "/work" { point = $5; sub(/.* - /, ""); print "@seen mount", point, $1 }
    ' - /proc/self/stat /proc/self/status /proc/self/mountinfo
} >&2

# mark NAME: tells the controller when something happened. The benchmark may have left its last line open.
mark() {
    # shellcheck disable=SC3028
    printf '\n@%s %s\n' "$1" "$EPOCHREALTIME" >&2
}

# write_to_pipes DIRECTORY: sends all further output to the host's pipes, past the container engine.
# A named pipe works only within one kernel, so a container with a kernel of its own keeps the engine's streams.
write_to_pipes() {
    local own_boot host_boot
    if read -r own_boot </proc/sys/kernel/random/boot_id && read -r host_boot <"$1/boot_id" &&
        [ "$own_boot" = "$host_boot" ] && command exec >"$1/out" 2>"$1/err"; then
        return
    fi
    echo "@seen output relayed" >&2
}

enter() {
    # For sweep.sh. A container whose root is read-only has its engine to end it.
    true 2>/dev/null >"/tmp/.$name"
    export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/tmp
    # shellcheck disable=SC1091
    . /.layercost/environment
    export LC_ALL=C
    # A login allows 1024 open files, and Docker a million or more. Servers size their tables by that.
    # shellcheck disable=SC3045
    ulimit -n 65536 2>/dev/null || ulimit -n "$(ulimit -Hn)"
    # The toolbox's own shell runs a benchmark, since BusyBox would put its applets before the real programs.
    shell=/bin/sh
    [ -x "$shell" ] || shell="/.layercost/busybox sh"
    # What a crash of the host left. Every other ending removes its own directory.
    for old in /work/layercost-*; do
        case $old in
        "/work/${name%-"$side"}"-* | *\*) ;;
        *) rm -rf "$old" 2>/dev/null ;;
        esac
    done
    mkdir "/work/$name" && cd "/work/$name" || exit
}

# restore DIRECTORY: a copy of the data set. Neither stays in the page cache, so that every stack starts cold.
restore() {
    cp -a "$1/." . || exit
    sync
    if /bin/dd if=/.layercost/manifest.json iflag=nocache count=0 status=none 2>/dev/null; then
        { find "$1" -type f -size +1024k -print0 && find . -type f -size +0 -print0; } |
            xargs -0 -r -I FILE /bin/dd if=FILE iflag=nocache count=0 status=none || exit
    else
        echo "@seen data cached" >&2
    fi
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

begin() {
    $shell -c "$1" &
    job=$!
    {
        # A sleep that was left would cost each trial a second sweep.
        trap 'kill -KILL $! 2>/dev/null; exit' TERM
        sleep "$limit" &
        wait
        mark expired
        kill -KILL "$job"
    } &
    watchdog=$!
}

# Ends the shell if the job fails. The slot's `remove` then deletes its directory.
await_job() {
    wait "$job" || exit
    kill "$watchdog" 2>/dev/null || :
}

leave() {
    cd / && rm -rf "/work/${name:?}"
}

# serve START READY [THEN]
serve() {
    begin "$1"
    until usleep 10000 && $shell -c "$2" >/dev/null 2>&1; do
        kill -0 "$job" 2>/dev/null || break
    done
    ${3-}
    ! kill -0 "$job" 2>/dev/null || mark ready
    await_job
    leave
}

# warm_up SCRIPT
warm_up() {
    mark warming
    begin "$1" >&2
    await_job
    mark warmed
}

# run MEASURE
run() {
    mark began
    begin "$1"
    await_job
    mark ended
    leave
}

# load SCRIPT DIRECTORY: a data set has its name only once it is whole.
load() {
    begin "$1"
    await_job
    sync
    mkdir -p "${2%/*}" && mv -T "/work/$name" "$2" && sync
}
