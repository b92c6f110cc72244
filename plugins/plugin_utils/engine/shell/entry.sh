# shellcheck shell=dash disable=SC2154
# The first process inside the toolbox, the same under every runtime. Standard output is the benchmark's alone.
# Standard error also carries two kinds of lines for the controller. An observation of the stack is "@seen KEY VALUE".
# A mark, which tells when something happened, is "@NAME TIME".
# Reads: name (the process's unique name), side (its name within the trial, such as "server"), limit (in seconds).

# report_file KEY FILE: reports the file's first line as an observation, if it can be read.
report_file() {
    local value
    if read -r value 2>/dev/null <"$2"; then
        echo "@seen $1 $value"
    fi
}

# ask_host REQUEST: has the host's agent do something, and waits for that. Only some runtimes have an agent, and set
# $agent_pipes. runtimes/daemonless/agent.sh has the requests.
ask_host() {
    local reply
    { echo "$1" >&5 && read -r reply; } 5<>"$agent_pipes/request" 0<>"$agent_pipes/reply"
    [ "$reply" = ok ] || exit
}

# use_agent DIRECTORY: makes the agent's pipes in that directory known, also to the benchmark.
use_agent() {
    agent_pipes=$1
    export LAYERCOST_AGENT="$1"
}

# observe_stack: reports the storage, kernel, limits, addresses, scheduling and mounts that this process has.
observe_stack() {
    echo
    # Of two observations with one key the first counts, so the host's view of the limits goes before this one.
    [ -z "${agent_pipes-}" ] || ask_host observe
    report_file storage /work/.layercost-storage
    # gVisor has no /proc/sys/kernel/osrelease.
    echo "@seen kernel $(uname -r)"
    echo "@seen manager ${container-}"
    report_file apparmor /proc/self/attr/apparmor/current
    report_file cpu_max /sys/fs/cgroup/cpu.max
    report_file cpu_quota /sys/fs/cgroup/cpu/cpu.cfs_quota_us
    report_file cpu_period /sys/fs/cgroup/cpu/cpu.cfs_period_us
    report_file memory_max /sys/fs/cgroup/memory.max
    report_file memory_max /sys/fs/cgroup/memory/memory.limit_in_bytes
    ip -o -4 addr | awk '
        $3 == "inet" { print "@seen address", $4 }
        $1 == "Cpus_allowed_list:" { print "@seen allowed_cpus", $2 }
        FILENAME ~ /stat$/ { sub(/.*\) /, ""); print "@seen nice", $17; print "@seen policy", $39 }
        $1 == "Seccomp:" { print "@seen seccomp", $2 }
        $5 == "/" && $NF ~ /(,|fsync=)volatile(,|$)/ { print "@seen volatile_root yes" }
        $5 == "/work" { print "@seen work_source", $4 }
        $5 == "/" || $5 == "/work" { point = $5; sub(/.* - /, ""); print "@seen mount", point, $1 }
    ' - /proc/self/stat /proc/self/status /proc/self/mountinfo
} >&2

# mark NAME: reports the present time under that name. It begins a new line, in case the benchmark left one open.
mark() {
    # shellcheck disable=SC3028
    printf '\n@%s %s\n' "$1" "$EPOCHREALTIME" >&2
}

# reaches_pipes DIRECTORY: succeeds if the host's pipes in that directory work here. A named pipe works only within one
# kernel, and the host has put its boot id beside them.
reaches_pipes() {
    local own_boot host_boot
    # A runtime with an agent passes the pipes through, even into a kernel of its own.
    [ -z "${agent_pipes-}" ] || return 0
    read -r own_boot </proc/sys/kernel/random/boot_id && read -r host_boot <"$1/boot_id" &&
        [ "$own_boot" = "$host_boot" ]
}

# write_to_pipes DIRECTORY: sends all further output to the host's pipes, past the container engine. A container with a
# kernel of its own keeps the engine's streams.
write_to_pipes() {
    if reaches_pipes "$1" && command exec >"$1/out" 2>"$1/err"; then
        return
    fi
    echo "@seen output relayed" >&2
}

# open_turn_pipes DIRECTORY: opens the pipes of turns.sh as descriptors 3 and 4, which the benchmark inherits.
open_turn_pipes() {
    if ! reaches_pipes "$1"; then
        echo "@seen turns unreachable" >&2
        exit 1
    fi
    exec 3<>"$1/go" 4<>"$1/answer"
    export LAYERCOST_TURNS=yes
    mark waiting
}

# enter: sets up the environment, and changes into a new working directory for this process.
enter() {
    # sweep.sh finds this process and its children by this file. With a read-only root, the container engine ends them.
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
    # Removes the directories of other attempts, which only a crash of the host leaves behind.
    for old in /work/layercost-*; do
        case $old in
        "/work/${name%-"$side"}"-* | *\*) ;;
        *) rm -rf "$old" 2>/dev/null ;;
        esac
    done
    mkdir "/work/$name" && cd "/work/$name" || exit
}

# evict FIND-ARGUMENT...: takes the files that `find` selects out of the page cache. That disturbs no other program.
evict() {
    if /bin/dd if=/.layercost/manifest.json iflag=nocache count=0 status=none 2>/dev/null; then
        find "$@" -type f -print0 | xargs -0 -r -I FILE /bin/dd if=FILE iflag=nocache count=0 status=none || exit
        echo "@seen evicted inside" >&2
    else
        echo "@seen data cached" >&2
    fi
}

# copy_data DIRECTORY: copies a data set into the working directory.
copy_data() {
    cp -a "$1/." . || exit
}

# restore DIRECTORY: does the same. Neither the copy nor the original stays in the page cache, so that every stack
# starts cold.
restore() {
    copy_data "$1"
    sync
    evict "$1" -size +1024k
    evict . -size +0
}

# restore_from_host [both]: does the same where the host's agent must help. A container of an ordinary user may not read
# the data set, and under gVisor it cannot reach the host's page cache. With `both` it evicts its copy from the inside
# too, since fuse-overlayfs has one cache above it and one beneath.
restore_from_host() {
    ask_host send_data
    tar -x -f "$agent_pipes/data" || exit
    sync
    [ -z "${1-}" ] || evict . -size +0 2>/dev/null
    ask_host evict
}

# use_cpus LIST: pins this shell, and so the benchmark, to those CPUs.
use_cpus() {
    taskset -pc "$1" $$ >/dev/null || exit
    echo "@seen pinned_cpus $1" >&2
}

# report_work_size: reports the size of the filesystem under test.
report_work_size() {
    echo "@seen work_size $(($(stat -f -c '%b * %S' /work)))" >&2
}

# settle: does the same, and flushes earlier writes.
settle() {
    report_work_size
    # What starting the container wrote must not be flushed on the benchmark's time.
    sync
    [ -z "${agent_pipes-}" ] || ask_host sync
}

# begin SCRIPT: starts a script as the background job $job, and a watchdog that kills it at the time limit.
begin() {
    $shell -c "$1" &
    job=$!
    {
        # The watchdog ends its sleep too. One that was left would cost each trial a second sweep.
        trap 'kill -KILL $! 2>/dev/null; exit' TERM
        sleep "$limit" &
        wait
        mark expired
        kill -KILL "$job"
    } &
    watchdog=$!
}

# await_job: waits for the job, and ends the shell if it failed. The slot's `remove` then deletes its directory.
await_job() {
    wait "$job" || exit
    kill "$watchdog" 2>/dev/null || :
}

# leave: deletes the working directory.
leave() {
    cd / && rm -rf "/work/${name:?}"
}

# poll_every MICROSECONDS: sets how often `serve` asks whether its server is ready.
poll_every() {
    poll_microseconds=$1
}

# serve START READY [THEN]: runs the script START as a server. Once the script READY succeeds, it calls the function
# THEN, and marks the server as ready.
serve() {
    begin "$1"
    until usleep "${poll_microseconds:-10000}" && $shell -c "$2" >/dev/null 2>&1; do
        kill -0 "$job" 2>/dev/null || break
    done
    ${3-}
    if kill -0 "$job" 2>/dev/null; then
        mark ready
    fi
    await_job
    leave
}

# warm_up SCRIPT: runs the script, and keeps its output out of the benchmark's.
warm_up() {
    mark warming
    begin "$1" >&2
    await_job
    mark warmed
}

# report_throttling DIRECTORY: reports the present time, and the line of cpu.stat that tells for how long the cgroup
# mounted there has been throttled. Its key is throttled_usec in cgroup v2, and throttled_time in v1.
report_throttling() {
    local file key value
    for file in "$1/cpu.stat" "$1/cpu/cpu.stat"; do
        [ -r "$file" ] || continue
        while read -r key value; do
            # shellcheck disable=SC3028
            case $key in
            throttled_usec | throttled_time) printf '\n@%s %s %s\n' "$key" "$EPOCHREALTIME" "$value" >&2 ;;
            esac
        done <"$file"
    done
}

# run SCRIPT [CGROUP]: runs the script that measures, between the marks `began` and `ended`. With CGROUP, it reports
# the throttling of that directory before and after.
run() {
    [ -z "${2-}" ] || report_throttling "$2"
    mark began
    begin "$1"
    await_job
    mark ended
    [ -z "${2-}" ] || report_throttling "$2"
    leave
}

# load SCRIPT DIRECTORY: runs a script that makes a data set, which is moved to the directory only once it is whole.
load() {
    begin "$1"
    await_job
    sync
    mkdir -p "${2%/*}" && mv -T "/work/$name" "$2" && sync
}
