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

# first_complaint CHECK...: runs functions that each print why the guest is not ready, until one does.
first_complaint() {
    local check
    for check; do
        ! "$check" | grep . || return 0
    done
}

# await_boot SECONDS [CHECK...]: says what it still waits for, if the time runs out.
await_boot() {
    local give_up now awaited
    read -r now _ </proc/uptime
    give_up=$((${now%.*} + $1))
    shift
    while :; do
        if is_booting; then
            awaited="It has not finished booting."
        else
            awaited=$(first_complaint "$@")
        fi
        read -r now _ </proc/uptime
        if [ -z "$awaited" ] || [ "${now%.*}" -ge "$give_up" ]; then
            break
        fi
        sleep 1
    done
    say awaited "$awaited"
}

# A guest's clock stands still while it is paused, and nothing in it may step the clock in mid-trial.
set_clock() {
    date -u -s "@$1" >/dev/null 2>&1
}
