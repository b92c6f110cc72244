# shellcheck shell=dash disable=SC2154
# What is done to a libvirt guest between trials. A failed operation answers with an error and ends the script,
# except `inspect` and `take_checkpoint`. `attempt_to` has sent that error before `|| finish` ends the script.
# It needs the functions and variables of ./trial.sh, the variable network, and an earlier call of list_domains.

# send_if_exists NAME FILE: sends the file's content under that name, if the file exists.
send_if_exists() {
    if [ -f "$2" ]; then
        send "$1" <"$2"
    fi
}

# A provider that builds on libvirt may replace the next three functions.

# inspect_machine: says the whole machine's CPUs and memory, where the host's Linux sees only a part, as dom0 does.
inspect_machine() {
    :
}

# release_disks DOMAIN: undoes what prepare_start did for a guest's disks, once the guest is off.
release_disks() {
    :
}

# undefine DOMAIN: removes the domain from libvirt, with its saved state and its UEFI variables.
undefine() {
    run_virsh undefine "$1" --managed-save --nvram
}

# inspect DOMAIN...: says the state of the host and of all domains, and the details of each DOMAIN.
# If libvirt does not answer, it says `unreachable_reason`, and does not fail.
inspect() {
    local directory version name
    say architecture "$(uname -m)"
    say_allowed_cpus
    say online_cpus "$(cat /sys/devices/system/cpu/online)"
    say_memory
    say cpu_flags "$(awk -F : '/^flags/ { print $2; exit }' /proc/cpuinfo)"
    send_topology
    inspect_machine
    for directory in "$pool"/layercost-*; do
        if [ -d "$directory" ]; then
            say "directory.${directory##*/}" yes
        fi
    done
    if ! version=$(output_of run_virsh version); then
        say unreachable_reason "$(printf '%s' "$version" | tr '\n' ' ')"
        return
    fi
    printf '%s\n' "$version" | send version
    list_domains || finish
    printf '%s\n' "$domains" | send domains
    if [ $# -gt 0 ]; then
        run_virsh net-dumpxml "$network" 2>/dev/null | send network
    fi
    for name; do
        [ "$(state_of "$name")" ] || continue
        run_virsh dumpxml "$name" | send "$name.xml"
        # The data disk's size, blocks, block size and device. A reset that was cut off leaves no system disk, and the
        # guest is then reported to have no data disk either.
        say "$name.data" "$([ -f "$pool/$name/system.qcow2" ] && stat -c '%s %b %B %d' "$pool/$name/data.raw" 2>/dev/null)"
        # The file `birth` holds the hash of the settings that the guest was made with.
        send_if_exists "$name.creation_hash" "$pool/$name/birth"
        send_if_exists "$name.definition" "$pool/$name/domain.xml"
        send_if_exists "$name.contents" "$pool/$name/checkpoint/contents"
    done
}

# power_off DOMAIN: cuts a guest's power, or discards its saved state.
power_off() {
    case $(state_of "$1") in
    saved) attempt_to "discard the saved state of $1" run_virsh managedsave-remove "$1" || finish ;;
    # "shut" is the first word of virsh's "shut off".
    shut | "") ;;
    *) attempt_to "power $1 off" run_virsh destroy "$1" || finish ;;
    esac
    release_disks "$1"
}

# pause_guest DOMAIN: pauses a guest, if it runs.
pause_guest() {
    if [ "$(state_of "$1")" = running ]; then
        attempt_to "pause $1" run_virsh suspend "$1" || finish
    fi
}

# shut_down DOMAIN KEEP-RUNNING SECONDS: asks a guest to shut down, and cuts its power after those seconds.
# Only a running guest can be asked, so it is resumed or restored first. KEEP-RUNNING is as for start_guest.
shut_down() {
    is_among "$(state_of "$1")" "running paused saved" || return 0
    start_guest "$1" "$2" || finish
    await_shutdown "$1" "$3"
    power_off "$1"
    say changed "$1"
}

# copy_data_disk SOURCE TARGET: copies a raw disk to a qcow2 file, bypassing the page cache where that is possible.
# Through the cache, reading ahead would turn the disk's unwritten space into data, and all of it would be read.
copy_data_disk() {
    qemu-img convert -q -U -T none -f raw -O qcow2 "$1" "$2" 2>/dev/null || qemu-img convert -q -U -f raw -O qcow2 "$1" "$2"
}

# copy_disks GUEST-DIRECTORY CHECKPOINT-DIRECTORY CONTENTS: writes a checkpoint of both disks.
copy_disks() {
    mkdir -m 700 "$2" && cp "$1/system.qcow2" "$2" && copy_data_disk "$1/data.raw" "$2/data.qcow2" &&
        printf '%s' "$3" >"$2/contents" && sync
}

# take_checkpoint DOMAIN CONTENTS: replaces a running guest's checkpoint.
# The guest is paused meanwhile, which makes QEMU flush both disks at one instant.
take_checkpoint() {
    local dir="$pool/$1" is_copied=
    rm -rf "$dir/checkpoint.partial"
    pause_guest "$1"
    if attempt_to "copy the disks of $1" copy_disks "$dir" "$dir/checkpoint.partial" "$2"; then
        is_copied=yes
    fi
    attempt_to "resume $1" run_virsh resume "$1"
    if [ "$is_copied" ]; then
        rm -rf "$dir/checkpoint" && mv "$dir/checkpoint.partial" "$dir/checkpoint"
    else
        rm -rf "$dir/checkpoint.partial"
    fi
}

# restore_disks GUEST-DIRECTORY DATA-DISK-BYTES PREALLOCATION: replaces both disks with those of the checkpoint.
# The system disk comes last, so a guest whose reset was cut off cannot start.
restore_disks() {
    umask 077
    rm -f "$1/system.qcow2" "$1/data.raw" &&
        qemu-img create -q -f raw -o "preallocation=$3" "$1/data.raw" "$2" &&
        qemu-img convert -q -n --target-is-zero -f qcow2 -O raw "$1/checkpoint/data.qcow2" "$1/data.raw" &&
        cp "$1/checkpoint/system.qcow2" "$1/system.partial" && sync && mv "$1/system.partial" "$1/system.qcow2"
}

# restore_checkpoint DOMAIN PREALLOCATION: turns a guest off, and brings its disks back to its checkpoint.
restore_checkpoint() {
    local dir="$pool/$1" size
    [ -f "$dir/checkpoint/contents" ] || abort "The guest $1 was never provisioned to its end. Run the playbook provision."
    size=$(qemu-img info "$dir/checkpoint/data.qcow2" | sed -n 's/^virtual size: .*(\([0-9]*\) bytes)$/\1/p')
    [ "$size" ] || abort "Cannot read $dir/checkpoint/data.qcow2."
    power_off "$1"
    attempt_to "restore the disks of $1" restore_disks "$dir" "$size" "$2" || finish
}

# abort_if_files_in_use DOMAIN: ends the script if another domain uses files in this guest's directory.
# The host's owner may have renamed the guest, or given its disk to another.
abort_if_files_in_use() {
    local id name
    for id in $(run_virsh list --all --uuid 2>/dev/null); do
        name=$(run_virsh domname "$id")
        # Skip the lab's own guest. A foreign domain of the same name has no state here, and is checked.
        if [ "$name" = "$1" ] && [ "$(state_of "$1")" ]; then
            continue
        fi
        if { run_virsh dumpxml "$id" && run_virsh dumpxml --inactive "$id"; } 2>/dev/null |
            grep -qF "/${pool##*/}/$1/"; then
            abort "The domain $name has files in $pool/$1. Move them, or remove that domain."
        fi
    done
}

# remove_guest DOMAIN CONSOLE: removes a guest, its directory, and the log file CONSOLE with its rotated copies.
remove_guest() {
    abort_if_files_in_use "$1"
    if [ "$(state_of "$1")" ]; then
        power_off "$1"
        attempt_to "remove $1" undefine "$1" || finish
        rm -f "$2" "$2".[0-9]
    fi
    remove_lab_dir "$pool/$1"
}

# read_console DOMAIN CONSOLE: says a guest's state, and sends the end of the log file CONSOLE.
read_console() {
    say state "$(state_of "$1")"
    tail -c 8000 "$2" 2>/dev/null | send console
}
