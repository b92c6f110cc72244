# shellcheck shell=dash disable=SC2154
# Starts, pauses and saves the lab's guests under libvirt, as trials need it.
# A domain is the lab's only if it has both the lab's title and its prefix, since a copy that the host's owner makes
# keeps the title.
# Given: uri, pool, title, and may_drop_caches: yes, no, or if_alone.

# run_virsh ARGUMENT...: runs virsh, connected to $uri.
run_virsh() {
    virsh --quiet --connect "$uri" "$@"
}

# list_domains: sets $domains to a line for each domain: its name, "ours" or "foreign", and its state's first word.
list_domains() {
    domains=$(output_of run_virsh list --all --title --managed-save) ||
        fail "libvirt does not answer at $uri: $domains" || return
    domains=$(printf '%s\n' "$domains" | title=$title awk 'NF {
        sub(/ +$/, "")
        is_ours = substr($0, length($0) - length(ENVIRON["title"]) - 1) == "  " ENVIRON["title"]
        print $2, (is_ours && $2 ~ /^layercost-/ ? "ours" : "foreign"), $3
    }')
}

# state_of DOMAIN: prints the state that $domains has for one of the lab's guests, or nothing if there is no such guest.
state_of() {
    printf '%s\n' "$domains" | awk -v name="$1" '$1 == name && $2 == "ours" { print $3 }'
}

# ours_in STATE...: prints the names of the lab's guests that are in one of these states.
ours_in() {
    printf '%s\n' "$domains" | awk -v states=" $* " '$2 == "ours" && index(states, " " $3 " ") { print $1 }'
}

# is_among WORD WORDS: whether a word is in a list that is separated by spaces.
is_among() {
    case " $2 " in
    *" $1 "*) ;;
    *) return 1 ;;
    esac
}

# attempt_to WHAT COMMAND...: runs a command, and says `changed`, or else fails with "Cannot WHAT" and its output.
# Unlike `must`, it does not end the script, so a trial can go on to its clean-up.
attempt_to() {
    local what="$1" output
    shift
    output=$("$@" 2>&1) || fail "Cannot $what: $output" || return
    say changed "$what"
}

# uncached VIRSH-ARGUMENT...: runs virsh so that it bypasses the page cache, where the filesystem allows that.
# Otherwise gigabytes of a saved guest would be written back during the next trial.
uncached() {
    run_virsh "$@" --bypass-cache 2>/dev/null || run_virsh "$@"
}

# save_guest DOMAIN: saves a guest's memory to disk, which frees it. Once restored, the guest runs.
save_guest() {
    attempt_to "save $1 to disk" uncached managedsave "$1" --running && sync
}

# power_on DOMAIN: boots a guest that is off.
power_on() {
    run_virsh start "$1"
}

# restore_memory DOMAIN: starts a guest that was saved to disk.
restore_memory() {
    uncached start "$1"
}

# prepare_start DOMAIN: does what a hypervisor needs before a start, and what no timed boot should include.
# A provider that builds on libvirt may replace it.
prepare_start() {
    run_virsh dumpxml "$1" | grep -q '<memnode ' || return 0
    # Linux takes memory from another NUMA node rather than shrink the cache on the one that a guest prefers.
    sync
    if [ "$may_drop_caches" = yes ] || { [ "$may_drop_caches" = if_alone ] && [ "$(count_other_workloads)" = 0 ]; }; then
        echo 1 >/proc/sys/vm/drop_caches
    else
        find "$pool" -type f -exec /bin/dd 'if={}' iflag=nocache count=0 status=none \; || :
    fi
}

# available_memory: prints the MiB of memory that the host has available for guests.
available_memory() {
    awk '/^MemAvailable/ { printf "%.0f", $2 / 1024 }' /proc/meminfo
}

# fits DOMAIN: whether the host has the memory to start a guest. Sets $needed and $available, in MiB.
fits() {
    needed=$(run_virsh dominfo "$1" | awk '/^Max memory/ { printf "%.0f", $3 / 1024 * 1.01 + 128 }')
    available=$(available_memory)
    [ "$needed" -le "$available" ]
}

# make_room DOMAIN KEEP-RUNNING: saves the lab's guests, except those KEEP-RUNNING, until this one fits in memory.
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

# start_guest DOMAIN KEEP-RUNNING: boots, restores or resumes a guest.
# If it needs their memory, the lab's other guests are saved to disk, except those KEEP-RUNNING.
start_guest() {
    case $(state_of "$1") in
    running) ;;
    paused) attempt_to "resume $1" run_virsh resume "$1" ;;
    saved) make_room "$1" "$2" && attempt_to "restore $1" restore_memory "$1" && say "started.$1" yes ;;
    shut) make_room "$1" "$2" && attempt_to "start $1" power_on "$1" && say "started.$1" yes ;;
    "") fail "The guest $1 does not exist. Run the playbook provision." ;;
    *) fail "The guest $1 has crashed, or is shutting down. Run the playbook reset." ;;
    esac
}

# run_only_guests WANTED PAUSED: leaves only the WANTED guests running, and says how long that took.
# The others are paused if they are in PAUSED, and else saved to disk.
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
            attempt_to "pause $name" run_virsh suspend "$name" || return
        fi
    done
    for name in $1; do
        start_guest "$name" "$1" || return
    done
    say waited "$(awk -v before="$before" '{ print $1 - before }' /proc/uptime)"
}

# check_guests WANTED: fails unless, of the lab's guests, exactly the WANTED run.
check_guests() {
    local name
    list_domains || return
    for name in $(ours_in running); do
        is_among "$name" "$1" || fail "The guest $name ran beside the trial." || return
    done
    for name in $1; do
        if [ "$(state_of "$name")" != running ]; then
            fail "The guest $name did not run to the end of the trial."
            return 1
        fi
    done
}

# await_shutdown DOMAIN SECONDS: asks a guest to shut down, and waits at most so long for it to be off.
await_shutdown() {
    local left="$2"
    while list_domains && [ "$(state_of "$1")" != shut ] && [ "$left" -gt 0 ]; do
        # The request is repeated, since a guest that is still booting ignores the power button.
        if [ $((left % 10)) = 0 ]; then
            run_virsh shutdown "$1" >/dev/null 2>&1
        fi
        left=$((left - 1))
        sleep 1
    done
}

# halt_guest DOMAIN SECONDS: shuts a guest down, and prepares its next boot.
# It never cuts the power, since the next boot would then repair the guest's filesystems.
halt_guest() {
    await_shutdown "$1" "$2"
    if [ "$(state_of "$1")" != shut ]; then
        fail "The guest $1 did not shut down within $2 s."
        return 1
    fi
    make_room "$1" "$1"
}

# boot_guest DOMAIN COMMAND...: runs the command, and boots the guest right after it.
boot_guest() {
    local domain="$1"
    shift
    "$@" && attempt_to "start $domain" power_on "$domain" && say "started.$domain" yes
}
