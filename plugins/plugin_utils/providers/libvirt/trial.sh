# shellcheck shell=dash disable=SC2154
# The lab's guests under libvirt. A domain is ours only if it has our title and prefix: the owner's copy keeps the title.
# Given: uri, pool, title.

v() {
    virsh --quiet --connect "$uri" "$@"
}

# Sets $domains to a line for each: its name, "ours" or "foreign", and the first word of its state.
list_domains() {
    domains=$(v list --all --title --managed-save 2>&1) || fail "libvirt does not answer at $uri: $domains" || return
    domains=$(printf '%s\n' "$domains" | title=$title awk 'NF {
        sub(/ +$/, "")
        is_ours = substr($0, length($0) - length(ENVIRON["title"]) - 1) == "  " ENVIRON["title"]
        print $2, (is_ours && $2 ~ /^layercost-/ ? "ours" : "foreign"), $3
    }')
}

state_of() {
    printf '%s\n' "$domains" | awk -v name="$1" '$1 == name && $2 == "ours" { print $3 }'
}

# ours_in STATE...: the names of our domains in these states.
ours_in() {
    printf '%s\n' "$domains" | awk -v states=" $* " '$2 == "ours" && index(states, " " $3 " ") { print $1 }'
}

is_among() {
    case " $2 " in
    *" $1 "*) ;;
    *) return 1 ;;
    esac
}

# attempt_to WHAT COMMAND...: unlike `must`, it lets a trial go on to its clean-up.
attempt_to() {
    local what="$1" output
    shift
    output=$("$@" 2>&1) || fail "Cannot $what: $output" || return
    say changed "$what"
}

# Past the page cache where the filesystem allows it, or gigabytes would be written back during the next trial.
uncached() {
    v "$@" --bypass-cache 2>/dev/null || v "$@"
}

save_guest() {
    attempt_to "save $1 to disk" uncached managedsave "$1" --running && sync
}

power_on() {
    v start "$1"
}

restore_memory() {
    uncached start "$1"
}

# prepare_start DOMAIN: whatever else a hypervisor needs before a start, and which no timed boot should include.
prepare_start() {
    :
}

available_memory() {
    awk '/^MemAvailable/ { printf "%.0f", $2 / 1024 }' /proc/meminfo
}

# fits DOMAIN: sets $needed and $available, in MiB.
fits() {
    needed=$(v dominfo "$1" | awk '/^Max memory/ { printf "%.0f", $3 / 1024 * 1.01 + 128 }')
    available=$(available_memory)
    [ "$needed" -le "$available" ]
}

# A guest takes all of its memory as it starts, and the host would kill some process to provide it.
make_room() {
    local other
    list_domains || return
    for other in $(ours_in running paused); do
        fits "$1" || is_among "$other" "$2" || save_guest "$other" || return
    done
    fits "$1" || fail "Too little memory: $1 needs $needed MiB, and the host has $available MiB available." \
        "Lower guest_memory, or raise layercost_memory_reserve." || return
    prepare_start "$1"
}

# start_guest DOMAIN KEEP-RUNNING: other guests of ours are saved if it needs their memory, except those KEEP-RUNNING.
start_guest() {
    case $(state_of "$1") in
    running) ;;
    paused) attempt_to "resume $1" v resume "$1" ;;
    saved) make_room "$1" "$2" && attempt_to "restore $1" restore_memory "$1" && say "started.$1" yes ;;
    shut) make_room "$1" "$2" && attempt_to "start $1" power_on "$1" && say "started.$1" yes ;;
    "") fail "The guest $1 does not exist. Run the playbook provision." ;;
    *) fail "The guest $1 has crashed, or is shutting down. Run the playbook reset." ;;
    esac
}

# run_only_guests WANTED PAUSED: only the WANTED run. Of the others, those not named PAUSED give up their memory.
run_only_guests() {
    local name before
    read -r before _ </proc/uptime
    list_domains || return
    for name in $(ours_in running paused); do
        if is_among "$name" "$1"; then
            continue
        elif ! is_among "$name" "$2"; then
            save_guest "$name" || return
        elif [ "$(state_of "$name")" = running ]; then
            attempt_to "pause $name" v suspend "$name" || return
        fi
    done
    for name in $1; do
        start_guest "$name" "$1" || return
    done
    say waited "$(awk -v before="$before" '{ print $1 - before }' /proc/uptime)"
}

# check_guests WANTED
check_guests() {
    local name
    list_domains || return
    for name in $(ours_in running); do
        is_among "$name" "$1" || fail "The guest $name ran beside the trial." || return
    done
    for name in $1; do
        [ "$(state_of "$name")" = running ] || fail "The guest $name did not run to the end of the trial." || return
    done
}

# await_shutdown DOMAIN SECONDS
await_shutdown() {
    local left="$2"
    while list_domains && [ "$(state_of "$1")" != shut ] && [ "$left" -gt 0 ]; do
        # Again and again, since a guest that is still booting misses the button.
        [ $((left % 10)) != 0 ] || v shutdown "$1" >/dev/null 2>&1
        left=$((left - 1))
        sleep 1
    done
}

# halt_guest DOMAIN SECONDS: never by force, since the next boot would then repair its filesystems.
halt_guest() {
    await_shutdown "$1" "$2"
    [ "$(state_of "$1")" = shut ] || fail "The guest $1 did not shut down within $2 s." || return
    make_room "$1" "$1"
}

# boot_guest DOMAIN COMMAND...: the command runs at the last moment before it.
boot_guest() {
    local domain="$1"
    shift
    "$@" && attempt_to "start $domain" power_on "$domain" && say "started.$domain" yes
}
