# shellcheck shell=dash
# Runs in a guest that has just begun to answer, and waits until it is ready.

# is_booting: succeeds while systemd, OpenRC or cloud-init is still starting the system.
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
        if "$check" | grep .; then
            return 0
        fi
    done
}

# await_boot SECONDS [CHECK...]: waits until the guest has booted and no check complains. Says, as `awaited`, what is
# still missing when the time runs out, or nothing.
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

# set_clock SECONDS: sets the clock to that Unix time. A guest's clock stands still while it is paused, and must be
# right before a trial, so that nothing in the guest sets it during one.
set_clock() {
    date -u -s "@$1" >/dev/null 2>&1
}
