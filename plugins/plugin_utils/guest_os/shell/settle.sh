# shellcheck shell=sh disable=SC2154
# Sets an ordinary Linux up as a guest of the lab.

# Turns the noisy services and all timers off, mounts the data disk, and moves the data of Docker and containerd onto
# it. This may run more than once, and early in a boot, so it starts no service.
settle() {
    if has_systemd; then
        quiet_systemd
    elif has_openrc; then
        quiet_openrc
    else
        quiet_other_init
    fi
    mount_data_disk
    for name in docker containerd; do
        move_to_data_disk "$name"
    done
    if has_systemd && [ -n "${units_changed:-}" ]; then
        systemctl daemon-reload
    fi
}

# mask UNIT...: stops and masks those of the systemd units that are not masked yet.
mask() {
    fresh=
    for unit; do
        [ "$(readlink "/etc/systemd/system/$unit")" = /dev/null ] || fresh="$fresh $unit"
    done
    [ -n "$fresh" ] || return 0
    # Most of them are not installed. check_quiet finds any that still runs.
    # shellcheck disable=SC2086
    systemctl stop $fresh >/dev/null 2>&1 || true
    for unit in $fresh; do
        ln -sf /dev/null "/etc/systemd/system/$unit"
    done
    units_changed=yes
}

# Masks every timer, and each noisy service that is installed.
quiet_systemd() {
    set --
    for file in /etc/systemd/system/*.timer /usr/lib/systemd/system/*.timer /lib/systemd/system/*.timer; do
        # This skips a pattern that matched no file, a template, and a timer that is already listed.
        case "$file $* " in
        *'*'* | *@.timer\ * | *" ${file##*/} "*) ;;
        *) set -- "$@" "${file##*/}" ;;
        esac
    done
    for name in $noisy; do
        if [ -e "/usr/lib/systemd/system/$name.service" ] || [ -e "/lib/systemd/system/$name.service" ]; then
            set -- "$@" "$name.service"
        fi
    done
    mask "$@"
}

quiet_openrc() {
    for name in $noisy; do
        [ -e "/etc/init.d/$name" ] || continue
        rm -f /etc/runlevels/*/"$name"
        rc-service --nodeps "$name" stop >/dev/null 2>&1 || true
    done
}

quiet_other_init() {
    for name in $noisy; do
        for file in "/etc/init.d/$name" /etc/init.d/S??"$name" "/etc/rc.d/$name"; do
            [ -x "$file" ] || continue
            "$file" stop >/dev/null 2>&1 || true
            chmod a-x "$file"
        done
    done
}

# set_fstab SOURCE TARGET TYPE OPTIONS: adds a line to /etc/fstab, and comments out any other for TARGET. The option
# nofail is not used, because sshd could then answer before the disk is mounted.
set_fstab() {
    line="$* 0 0"
    ! grep -qsxF "$line" /etc/fstab || return 0
    [ ! -e /etc/fstab ] || sed -i "s|^[^#[:space:]]*[[:space:]][[:space:]]*$2[[:space:]]|#&|" /etc/fstab
    printf '\n%s\n' "$line" >>/etc/fstab
    units_changed=yes
}

mount_data_disk() {
    mkdir -p "$data"
    if ! is_mounted "$data"; then
        wait_for 30 mount -t ext4 "LABEL=$label" "$data" || mount -t ext4 "LABEL=$label" "$data" ||
            fail "Cannot mount the data disk, which has the label $label. Has the guest a driver for its bus?"
    fi
    options=defaults
    # An emulated guest on a busy host can take longer to find its disk than the 90 s after which systemd gives up.
    ! has_systemd || options=x-systemd.device-timeout=900
    set_fstab "LABEL=$label" "$data" ext4 "$options"
    relabel "$data"
}

# control ACTION SERVICE: starts or stops a service, under any init system.
control() {
    if has_systemd; then
        systemctl "$1" "$2.service"
    elif has_openrc; then
        rc-service "$2" "$1"
    else
        for file in "/etc/init.d/$2" /etc/init.d/S??"$2"* "/etc/rc.d/$2"; do
            [ ! -x "$file" ] || "$file" "$1"
        done
    fi
}

is_running() { grep -qsx "$1" /proc/[0-9]*/comm; }

is_stopped() { ! is_running "$1"; }

# move_to_data_disk NAME: moves /var/lib/NAME to the data disk and mounts it back, and makes the service NAME depend on
# that mount.
move_to_data_disk() {
    home=/var/lib/$1
    if ! is_on_data_disk "$home"; then
        daemon='containerd'
        [ "$1" != docker ] || daemon='dockerd.*'
        if is_running "$daemon"; then
            control stop "$1" || true
            wait_for 60 is_stopped "$daemon" || fail "Cannot stop $1 to move its data to the data disk."
        fi
        mkdir -p "$home"
        if [ ! -d "$data/$1" ]; then
            rm -rf "$data/$1.partial"
            cp -a "$home/." "$data/$1.partial" || fail "Cannot copy $home to the data disk."
            mv "$data/$1.partial" "$data/$1"
        fi
        ! is_mounted "$home" || umount "$home"
        has_systemd || has_openrc || freeze "$home"
    fi
    bind_to_data_disk "$1"
    set_fstab "$data/$1" "$home" none bind
    if has_systemd; then
        require_in_systemd "$1"
    elif has_openrc; then
        require_in_openrc "$1"
    fi
}

# freeze DIRECTORY: makes the directory on the system disk immutable. Where no service manager can make the engine wait
# for the data disk, the engine then fails without that disk, and does not silently use the system disk.
freeze() {
    chattr -R +i "$1" 2>/dev/null || chattr +i "$1" ||
        fail "The guest has neither systemd, OpenRC nor chattr, so nothing would keep Docker off the system disk."
}

require_in_systemd() {
    file=/etc/systemd/system/$1.service.d/layercost.conf
    [ ! -s "$file" ] || return 0
    mkdir -p "${file%/*}"
    printf '[Unit]\nRequiresMountsFor=%s /var/lib/%s\n' "$data" "$1" >"$file"
    units_changed=yes
}

# OpenRC goes on booting after a mount has failed, so the engine depends on a service that checks the mounts.
require_in_openrc() {
    [ -x /etc/init.d/layercost-data ] || write_openrc_service
    line="rc_$1_need=layercost-data"
    grep -qsxF "$line" /etc/rc.conf || printf '\n%s\n' "$line" >>/etc/rc.conf
}

write_openrc_service() {
    cat >/etc/init.d/layercost-data <<END
#!$(command -v openrc-run)
description="Checks that the data disk is in place"
depend() {
    need localmount
}
start() {
    for path in $data /var/lib/docker /var/lib/containerd; do
        grep -q " \$path " /proc/mounts || { eerror "\$path is not mounted."; return 1; }
    done
}
END
    chmod 755 /etc/init.d/layercost-data
}

# Enables and starts Docker if the image came with it. Otherwise it is installed later.
start_docker() {
    has dockerd || has dockerd-current || return 0
    if has_systemd; then
        systemctl is-enabled --quiet docker.service || systemctl enable --quiet docker.service
    elif has_openrc; then
        rc-update add docker default >/dev/null
    fi
    is_running 'dockerd.*' || control start docker || fail "Docker does not start. See its log in the guest."
    ! has docker || check_docker
}

# Masks snapd, which would refresh its snaps during a trial. cloud-init waits for snapd, so this must run after it.
stop_snapd() {
    has_systemd && has snap || return 0
    mask snapd.socket snapd.service snapd.seeded.service
}
