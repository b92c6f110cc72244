# shellcheck shell=dash disable=SC2154
# The processes of a trial. Each has a process group, a deadline that needs no controller, and a
# slot: a directory, in memory on most hosts, with its output and the way to remove it.
# Given: busybox, supervisor, lease_dir, attempt, seconds_left.

slots=$lease_dir/processes

# launch SIDE LIMIT COMMAND REMOVE ENTRY
launch() {
    slot=$slots/$attempt-$1
    mkdir -p "$slot" && chmod 700 "$slot" &&
        printf '%s\n' "$3" >"$slot/command" &&
        printf '%s' "$4" >"$slot/remove" &&
        printf 'limit=%s\n%s' "$2" "$5" >"$slot/entry" &&
        : >"$slot/out" && : >"$slot/err" || fail "Cannot write to $slot." || return
    # The entry script keeps the limit. This later deadline is for a runtime that hangs.
    setsid "$busybox" sh -c "$supervisor" supervisor "$slot" $(($2 + 30)) </dev/null >/dev/null 2>&1 &
    echo $! >"$slot/pid"
}

# measure COMMAND REMOVE ENTRY
measure() {
    launch measure "$seconds_left" "$@" || return
    wait $! 2>/dev/null
    collect measure
}

# start_server COMMAND REMOVE ENTRY
start_server() {
    local give_up pause=2000
    launch server $((seconds_left + 60)) "$@" || return
    read_clock
    give_up=$((now + seconds_left))
    until grep -q '^@ready' "$slot/err"; do
        read_clock
        [ ! -e "$slot/status" ] && [ "$now" -le "$give_up" ] || fail "The server did not come up." || return
        usleep "$pause"
        pause=$((pause < 500000 ? pause * 5 / 4 : pause))
    done
}

# collect SIDE: answers with a process's output and exit status, and ends it if it still runs.
collect() {
    local slot="$slots/$attempt-$1" status=running
    [ -d "$slot" ] || return 0
    [ ! -s "$slot/status" ] || read -r status <"$slot/status"
    [ ! -e "$slot/expired" ] || status=expired
    say "$1.status" "$status"
    send "$1.out" <"$slot/out"
    send "$1.err" <"$slot/err"
    end_process "$slot"
}

end_process() {
    local status='' pid=''
    [ ! -s "$1/status" ] || read -r status <"$1/status"
    [ ! -s "$1/pid" ] || read -r pid <"$1/pid"
    if [ "$status" != 0 ]; then
        # A number alone could by now be another program's.
        # shellcheck disable=SC3013
        if [ "$pid" ] && [ "/proc/$pid/cwd" -ef "$1" ]; then
            kill -KILL "-$pid" "$pid" 2>/dev/null
        fi
        [ ! -s "$1/remove" ] || timeout 60 sh "$1/remove" >/dev/null 2>&1
        sweep "$1"
    fi
    rm -rf "$1"
}

# Under the lease, any process but this attempt's was left by a run that died.
reap() {
    local slot
    for slot in "$slots"/*; do
        case ${slot##*/} in
        "$attempt"-* | \*) ;;
        *) end_process "$slot" ;;
        esac
    done
}

interrupted() {
    local slot
    trap '' HUP INT PIPE TERM
    for slot in "$slots/$attempt"-*; do
        [ ! -d "$slot" ] || end_process "$slot"
    done
    ! holds_lease || release_lease
    exit 1
}

trap interrupted HUP INT PIPE TERM
