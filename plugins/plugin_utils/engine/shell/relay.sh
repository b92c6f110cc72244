# shellcheck shell=dash
# The two ends of a relay, which carries the turns of a process in a guest over TCP. Each end runs in a slot of its own.

# relay_in_guest PIPES PORT: joins the process's pipes, which are in that directory, to the one connection on that port.
relay_in_guest() {
    # shellcheck disable=SC2094
    exec nc -l -p "$2" 5<>"$1/answer" <"$1/answer" 5>&- 1<>"$1/go"
}

# relay_on_host ADDRESS PORT: stands in for the process, with pipes in its own slot.
relay_on_host() {
    local give_up=$(($(date +%s) + 20))
    exec 0<>turns/go 1<>turns/answer
    echo @waiting >&2
    # The other end has been started, but may not listen yet.
    until nc -w 2 "$1" "$2"; do
        if [ "$(date +%s)" -ge "$give_up" ]; then
            echo "@seen turns unreachable" >&2
            exit 1
        fi
        usleep 50000
    done
}
