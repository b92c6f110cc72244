# shellcheck shell=dash disable=SC2154
# Replaces those functions of libvirt/trial.sh and libvirt/lifecycle.sh that differ under Xen. It is read after them.
# Given: their variables, and links, the directory that has a link to each guest's data disk under the domain's name.

# available_memory: prints the MiB of memory that Xen has free. dom0's /proc/meminfo knows only dom0's share.
available_memory() {
    local left=120
    # libvirt calls a domain shut off while Xen is still taking its memory back.
    while [ $((left -= 1)) -gt 0 ] && xl list | awk 'NR > 1 && $(NF - 1) ~ /[sd]/ { found = 1 } END { exit !found }'; do
        sleep 1
    done
    xl info free_memory
}

# attach_data_disk DOMAIN: makes a loop device of a guest's data disk, and links to it in $links.
# libvirt cannot tell Xen to bypass dom0's page cache, and the loop device does bypass it.
# The path of losetup is spelled out, since BusyBox would take its own.
attach_data_disk() {
    local file="$pool/$1/data.raw" device
    device=$(/sbin/losetup --noheadings --output NAME --associated "$file" | head -n 1)
    [ "$device" ] || device=$(output_of /sbin/losetup --find --show --direct-io=on "$file") ||
        fail "Cannot attach the data disk of $1: $device" || return
    if [ "$(cat "/sys/block/${device##*/}/loop/dio")" != 1 ]; then
        /sbin/losetup --detach "$device"
        fail "The filesystem of $file cannot bypass its cache for 512-byte sectors." \
            "Move layercost_data_dir, or set guest_disk_cache to writeback."
        return
    fi
    mkdir -p "$links" && ln -sfn "$device" "$links/$1"
}

# release_disks DOMAIN: detaches the loop device of a guest's data disk.
# The link is removed first, since the device's number may come to mean another disk.
release_disks() {
    local device
    rm -f "$links/$1"
    for device in $(/sbin/losetup --noheadings --output NAME --associated "$pool/$1/data.raw" 2>/dev/null); do
        /sbin/losetup --detach "$device"
    done
}

# prepare_start DOMAIN: starts the network, and attaches the data disk if the guest uses a loop device.
# Neither of them outlasts a reboot of the host.
prepare_start() {
    run_virsh net-list --name | grep -qx "$network" ||
        attempt_to "start the network $network" run_virsh net-start "$network" || return
    if run_virsh dumpxml "$1" | grep -qF "$links/$1'"; then
        attach_data_disk "$1"
    fi
}

# power_on DOMAIN: starts a guest. If that fails, it prints the cause from the logs, since libvirt says only that Xen
# failed.
power_on() {
    local log=/var/log/libvirt/libxl/libxl-driver.log known
    known=$(wc -l 2>/dev/null <$log)
    # QEMU would make the console's log readable to all.
    (umask 077 && : >>"$pool/$1/console.log") 2>/dev/null
    if ! run_virsh start "$1"; then
        tail -n "+$((known + 1))" $log | head -n 5
        tail -n 2 "/var/log/xen/qemu-dm-$1.log" 2>/dev/null
        return 1
    fi
    follow_console "$1"
}

# restore_memory DOMAIN: starts a guest that was saved to disk.
restore_memory() {
    power_on "$1"
}

# follow_console DOMAIN: copies a guest's console to its log in the background, if the console is a terminal.
# QEMU itself logs an HVM guest's serial port. Other guests have a terminal, which ends with the domain.
follow_console() {
    local terminal
    terminal=$(run_virsh ttyconsole "$1" 2>/dev/null)
    if [ -c "$terminal" ]; then
        setsid cat "$terminal" </dev/null >>"$pool/$1/console.log" 2>/dev/null &
    fi
}

# save_guest DOMAIN: saves a guest to disk. A Xen guest takes part in that, so a paused one is resumed first.
save_guest() {
    if [ "$(state_of "$1")" = paused ]; then
        attempt_to "resume $1" run_virsh resume "$1" || return
    fi
    attempt_to "save $1 to disk" run_virsh managedsave "$1" && sync
}

# undefine DOMAIN: removes the domain from libvirt, with its saved state.
undefine() {
    run_virsh undefine "$1" --managed-save
}

# inspect_machine: says the CPUs and memory of the whole machine, of which dom0 sees only a part.
# Xen keeps about 1% of the memory for itself.
inspect_machine() {
    local cpus memory
    [ -e /proc/xen/capabilities ] && cpus=$(xl cpupool-list -c) && memory=$(xl info total_memory) || return 0
    cpus=$(printf '%s\n' "$cpus" | awk 'NR == 2 { print $2 }')
    say allowed_cpus "$cpus"
    say online_cpus "$cpus"
    say memory $((memory * 1024 * 63 / 64))
}
