# shellcheck shell=dash
# Runs in a guest that has just begun to answer.

is_booting() {
    if [ -d /run/systemd/system ]; then
        case $(systemctl is-system-running 2>/dev/null) in
        initializing | starting) return ;;
        esac
    fi
    [ -e /run/openrc/rc.starting ] || { [ -e /run/cloud-init/status.json ] && [ ! -e /run/cloud-init/result.json ]; }
}

# await_boot SECONDS [DOCKER]: says what it still waits for, if the time runs out.
await_boot() {
    local left="$1" awaited
    while :; do
        awaited=
        if is_booting; then
            awaited="It has not finished booting."
        elif [ "${2-}" ] && ! docker version >/dev/null 2>&1; then
            awaited="Its Docker does not answer."
        fi
        [ "$awaited" ] && [ $((left -= 1)) -ge 0 ] || break
        sleep 1
    done
    say awaited "$awaited"
}

# A guest's clock stands still while it is paused, and nothing in it may step the clock in mid-trial.
set_clock() {
    date -u -s "@$1" >/dev/null 2>&1
}
