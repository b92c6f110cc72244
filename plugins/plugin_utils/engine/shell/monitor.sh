# shellcheck shell=dash disable=SC2154
# Starts a machine's sampler, and waits for the machine to be quiet. It is read after process.sh.

# start_sampler SIDE SECONDS SCRIPT: it may outlive its trial's time limit by those seconds.
start_sampler() {
    [ ! -d "$slots/$attempt-$1" ] || end_process "$slots/$attempt-$1"
    launch "$1" $((seconds_left + $2)) "$3" '' ''
}

# Waiting for a disk counts as load too.
count_ticks() {
    local user nice system idle iowait irq softirq
    read -r _ user nice system idle iowait irq softirq stolen _ </proc/stat
    used=$((user + nice + system + iowait + irq + softirq))
    ticks=$((used + idle + stolen))
}

# look_at_linux MILLISECONDS: leaves in $load the percent of one CPU that was used, and in $steal the percent of all.
look_at_linux() {
    local used stolen ticks
    count_ticks
    set -- "$1" "$used" "$stolen" "$ticks"
    usleep "${1}000"
    count_ticks
    load=$((1000 * (used - $2) / $1))
    steal=$((100 * (stolen - $3) / (ticks - $4 + (ticks == $4))))
}

# xentop needs a second, and its first frame is all zeros.
look_at_xen() {
    steal=0
    load=$(timeout 60 xentop --batch --delay=1 --iterations=2 2>/dev/null | awk '
        $1 == "NAME" { sum = 0; frames++ }
        sub(/.* [d-][s-][b-][c-][p-][r-] /, "") { sum += $2 }
        END { if (frames == 2) printf "%.0f", sum }')
}

# await_quiet SIDE SYSTEM SECONDS MOST-LOAD MOST-STEAL: a quiet machine loses only the first, short look.
await_quiet() {
    local load steal began milliseconds=100 verdict=busy
    read_clock
    began=$now
    while [ "$verdict" = busy ]; do
        "look_at_$2" "$milliseconds"
        [ "$load" ] || return 0
        milliseconds=500
        [ "$load" -gt "$4" ] || [ "$steal" -gt "$5" ] || verdict=quiet
        read_clock
        [ $((now - began)) -lt "$3" ] || break
    done
    say "$1.quiet" "$verdict $load $steal"
    say "waited.$1" $((now - began))
}

find_ipmitool() {
    say ipmitool "$(command -v ipmitool)"
}
