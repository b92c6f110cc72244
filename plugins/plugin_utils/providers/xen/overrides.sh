# shellcheck shell=dash disable=SC2154
# What libvirt.sh and libvirt_care.sh do otherwise under Xen. It is read after them.
# Given: as they are, and links, the directory in which a domain's name leads to its data disk.

# dom0's /proc/meminfo knows only dom0's share.
available_memory() {
    local left=120
    # libvirt calls a domain shut off while Xen is still taking its memory back.
    while [ $((left -= 1)) -gt 0 ] && xl list | awk 'NR > 1 && $(NF - 1) ~ /[sd]/ { found = 1 } END { exit !found }'; do
        sleep 1
    done
    xl info free_memory
}

# libvirt cannot tell Xen to bypass dom0's page cache, so the data disk is a loop device that does.
# The path of losetup is spelled out, since BusyBox would take its own.
attach_data_disk() {
    local file="$pool/$1/data.raw" device
    device=$(/sbin/losetup --noheadings --output NAME --associated "$file" | head -n 1)
    [ "$device" ] || device=$(/sbin/losetup --find --show --direct-io=on "$file" 2>&1) ||
        fail "Cannot attach the data disk of $1: $device" || return
    if [ "$(cat "/sys/block/${device##*/}/loop/dio")" != 1 ]; then
        /sbin/losetup --detach "$device"
        fail "The filesystem of $file cannot bypass its cache for 512-byte sectors." \
            "Move layercost_data_dir, or set guest_disk_cache to writeback."
        return
    fi
    mkdir -p "$links" && ln -sfn "$device" "$links/$1"
}

# The link goes first, since the device's number may come to mean another disk.
release_disks() {
    local device
    rm -f "$links/$1"
    for device in $(/sbin/losetup --noheadings --output NAME --associated "$pool/$1/data.raw" 2>/dev/null); do
        /sbin/losetup --detach "$device"
    done
}

# Neither the network nor the loop device outlasts a reboot.
prepare_start() {
    v net-list --name | grep -qx "$network" || attempt_to "start the network $network" v net-start "$network" || return
    ! v dumpxml "$1" | grep -qF "$links/$1'" || attach_data_disk "$1"
}

# libvirt says only that Xen failed, and keeps the cause in its log.
power_on() {
    local log=/var/log/libvirt/libxl/libxl-driver.log known
    known=$(wc -l 2>/dev/null <$log)
    # QEMU would make the console's log readable to all.
    (umask 077 && : >>"$pool/$1/console.log") 2>/dev/null
    if ! v start "$1"; then
        tail -n "+$((known + 1))" $log | head -n 5
        tail -n 2 "/var/log/xen/qemu-dm-$1.log" 2>/dev/null
        return 1
    fi
    follow_console "$1"
}

restore_memory() {
    power_on "$1"
}

# QEMU logs an HVM guest's serial port. Another's console is a terminal, which ends with the domain.
follow_console() {
    local terminal
    terminal=$(v ttyconsole "$1" 2>/dev/null)
    if [ -c "$terminal" ]; then
        setsid cat "$terminal" </dev/null >>"$pool/$1/console.log" 2>/dev/null &
    fi
}

# A guest takes part in its own saving, so it must run.
save_guest() {
    [ "$(state_of "$1")" != paused ] || attempt_to "resume $1" v resume "$1" || return
    attempt_to "save $1 to disk" v managedsave "$1" && sync
}

undefine() {
    v undefine "$1" --managed-save
}

# The machine, of which dom0 sees only a part. Xen keeps about 1% of the memory for itself.
inspect_machine() {
    local cpus memory
    [ -e /proc/xen/capabilities ] && cpus=$(xl cpupool-list -c) && memory=$(xl info total_memory) || return 0
    cpus=$(printf '%s\n' "$cpus" | awk 'NR == 2 { print $2 }')
    say allowed_cpus "$cpus"
    say online_cpus "$cpus"
    say memory $((memory * 1024 * 63 / 64))
}
