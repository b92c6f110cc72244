# shellcheck shell=sh disable=SC2154
# The functions that all guest scripts share. scripts.py sets three variables before them: `label`, the data disk's
# label; `data`, where that disk is mounted; and `noisy`, the services that would disturb a trial.
# A change to the code in this directory can remake every user's guests. scripts.py says why.

PATH=$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
umask 022

fail() {
    echo "$*" >&2
    exit 1
}

has() { command -v "$1" >/dev/null 2>&1; }

has_systemd() { [ -d /run/systemd/system ]; }

has_openrc() { [ -d /run/openrc ] && has rc-update; }

is_mounted() { grep -q "^[^ ]* $1 " /proc/mounts; }

# filesystem_of PATH: prints the device and the type of the filesystem that holds PATH. RancherOS has no stat.
filesystem_of() {
    awk -v path="$(readlink -f "$1")/" '
        ($2 == "/" || index(path, $2 "/") == 1) && length($2) >= longest { longest = length($2); found = $1 " " $3 }
        END { print found }' /proc/mounts
}

is_on_data_disk() { is_mounted "$data" && [ -e "$1" ] && [ "$(filesystem_of "$1")" = "$(filesystem_of "$data")" ]; }

# wait_for SECONDS COMMAND...: runs COMMAND every second until it succeeds, and fails if the time runs out.
wait_for() {
    deadline=$(($(date +%s) + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        [ "$(date +%s)" -lt "$deadline" ] || return 1
        sleep 1
    done
}

# relabel PATH...: sets SELinux labels. A new filesystem has none, and an enforcing system lets Docker use nothing
# without one.
relabel() {
    [ -e /sys/fs/selinux/enforce ] || return 0
    restorecon "$@" || [ "$(cat /sys/fs/selinux/enforce)" = 0 ] || fail "Cannot set the SELinux labels of $*."
}

# bind_to_data_disk NAME: mounts a directory of the data disk on /var/lib/NAME. A bind mount works with every version of
# the engine, and keeps the paths that SELinux has labels for.
bind_to_data_disk() {
    mkdir -p "$data/$1" "/var/lib/$1"
    is_on_data_disk "/var/lib/$1" || mount -o bind "$data/$1" "/var/lib/$1"
    relabel "/var/lib/$1"
}
