# shellcheck shell=dash
# The host's half of taking a container's process out of its cgroups. cgroup_inside.sh is the other half.
# The working directory is the process's slot.

# hierarchy_dir CONTROLLERS: prints where the hierarchy is mounted that has this second field in /proc/PID/cgroup.
hierarchy_dir() {
    if [ "$1" ]; then
        echo "/sys/fs/cgroup/${1#name=}"
    elif [ -d /sys/fs/cgroup/unified ]; then
        echo /sys/fs/cgroup/unified
    else
        echo /sys/fs/cgroup
    fi
}

# asking_pid: prints the pid of the container's shell, which has the pipe `leave` open as its descriptor 5.
asking_pid() {
    local descriptor
    for descriptor in /proc/[0-9]*/fd/5; do
        # shellcheck disable=SC3013
        if [ "$descriptor" -ef pipes/leave ]; then
            descriptor=${descriptor#/proc/}
            echo "${descriptor%%/*}"
            return
        fi
    done
}

# take_into_own_cgroups PID: moves a process into each cgroup of this shell. Fails unless it then has exactly those.
take_into_own_cgroups() {
    local line controllers
    while read -r line; do
        controllers=${line#*:}
        grep -qxF "$line" "/proc/$1/cgroup" ||
            echo "$1" >"$(hierarchy_dir "${controllers%%:*}")${controllers#*:}/cgroup.procs"
    done </proc/self/cgroup
    cmp -s "/proc/$1/cgroup" /proc/self/cgroup
}

# start_cgroup_mover NEUTRAL-CGROUP...: waits in the background for the container to ask. It is then moved to where a
# native process would be: into the trial's own cgroups, or into the neutral ones where the login's have limits.
start_cgroup_mover() {
    mkfifo -m 666 pipes/leave pipes/left || exit
    {
        for cgroup; do
            echo 0 >"$cgroup/cgroup.procs"
        done
        read -r _ <pipes/leave
        if take_into_own_cgroups "$(asking_pid)"; then echo ok; else echo failed; fi
    } >pipes/left </dev/null &
}
