# shellcheck shell=dash disable=SC2154
# Starts a machine's sampler, and waits for the machine to be quiet. It uses process.sh.

# start_sampler PROCESS SECONDS SCRIPT: starts the sampler, which may outlive the trial's time limit by those seconds.
start_sampler() {
    if [ -d "$slots/$attempt-$1" ]; then
        end_process "$slots/$attempt-$1"
    fi
    launch "$1" $((seconds_left + $2)) "$3" '' ''
}

# count_ticks: sets $used, $stolen and $ticks to the CPU time since boot. Waiting for a disk counts as used.
count_ticks() {
    local user nice system idle iowait irq softirq
    read -r _ user nice system idle iowait irq softirq stolen _ </proc/stat
    used=$((user + nice + system + iowait + irq + softirq))
    ticks=$((used + idle + stolen))
}

# read_load_linux MILLISECONDS: measures for so long. Sets $load in percent of one CPU, and $steal in percent of all.
read_load_linux() {
    local used stolen ticks
    count_ticks
    set -- "$1" "$used" "$stolen" "$ticks"
    usleep "${1}000"
    count_ticks
    load=$((1000 * (used - $2) / $1))
    # With no tick at all, the divisor is 1.
    steal=$((100 * (stolen - $3) / (ticks == $4 ? 1 : ticks - $4)))
}

# read_load_xen: sets $load to that of all domains, or to nothing if xentop fails. It takes a second, since xentop's
# first frame is all zeros.
read_load_xen() {
    steal=0
    load=$(timeout 60 xentop --batch --delay=1 --iterations=2 2>/dev/null | awk '
        $1 == "NAME" { sum = 0; frames++ }
        sub(/.* [d-][s-][b-][c-][p-][r-] /, "") { sum += $2 }
        END { if (frames == 2) printf "%.0f", sum }')
}

# await_quiet PROCESS SYSTEM SECONDS MOST-LOAD MOST-STEAL: waits at most SECONDS for load and steal to be within those
# limits. Says whether they were, and how long it waited. On a quiet machine only the first, short reading is taken.
await_quiet() {
    local load steal began milliseconds=100 verdict=busy
    read_clock
    began=$now
    while [ "$verdict" = busy ]; do
        "read_load_$2" "$milliseconds"
        [ "$load" ] || return 0
        milliseconds=500
        if [ "$load" -le "$4" ] && [ "$steal" -le "$5" ]; then
            verdict=quiet
        fi
        read_clock
        [ $((now - began)) -lt "$3" ] || break
    done
    say "$1.quiet" "$verdict $load $steal"
    say "waited.$1" $((now - began))
}

# find_ipmitool: says the path of ipmitool, which is empty if the host lacks it.
find_ipmitool() {
    say ipmitool "$(command -v ipmitool)"
}
