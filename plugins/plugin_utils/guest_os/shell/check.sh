# shellcheck shell=sh disable=SC2154
# Checks of the running guest. They are needed because an image may ignore any part of its config.

check_data_disk() {
    wait_for 60 is_mounted "$data" || fail "The data disk, which has the label $label, is not mounted at $data."
    ! grep "^[^ ]* $data " /proc/mounts | grep -Eq '[ ,](ro|noexec|nodev|nosuid)[ ,]' ||
        fail "$data must be writable and allow programs, devices and setuid: $(grep " $data " /proc/mounts)"
}

# check_not_in_memory PATH: fails if PATH is on a filesystem in memory, as in a live system.
check_not_in_memory() {
    case $(filesystem_of "$1") in
    *' tmpfs' | *' ramfs' | *' rootfs')
        fail "The guest runs from memory, and not from its system disk. Check its kernel arguments."
        ;;
    esac
}

# Fails unless Docker answers, and keeps its data and its layers on the data disk.
check_docker() {
    # This waits for the socket first, because each call of the client takes CPU time from an engine that is starting.
    wait_for 300 test -S /var/run/docker.sock || true
    wait_for 120 docker info || fail "Docker does not answer: $(docker info 2>&1 | tail -n 3)"
    about=$(docker info 2>/dev/null)
    root=$(echo "$about" | sed -n 's/^ *Docker Root Dir: //p')
    is_on_data_disk "$root" ||
        fail "Docker keeps its data in $root, which is not on the data disk. Remove that setting from the image."
    case $about in
    *'Storage Driver: devicemapper'*'Data loop file'*) ;;
    *'Storage Driver: devicemapper'*)
        fail "Docker keeps its layers in a device-mapper pool, which is not on the data disk. Make it use overlay2."
        ;;
    esac
}

# check_docker_version VERSION: fails if another engine runs. A system that cannot download the engine that its config
# names starts its default one. A vendor's own build may add text around the number.
check_docker_version() {
    running=$(docker info 2>/dev/null | sed -n 's/^ *Server Version: //p')
    case ${running#v} in
    "$1" | "$1"[!0-9.]*) ;;
    *) fail "The guest runs Docker $running, and not $1. It may have failed to download that: see 'sudo ros engine list'." ;;
    esac
}

# Prints the names of the running time services. The kernel cuts a name to 15 characters, hence systemd-timesyn.
running_time_service() { grep -hsxE 'chronyd|ntpd|openntpd|systemd-timesyn' /proc/[0-9]*/comm; }

no_time_service() { [ -z "$(running_time_service)" ]; }

check_quiet() {
    wait_for 10 no_time_service ||
        fail "$(running_time_service | head -n 1) still runs, and would step the clock during a trial. Turn it off in the image."
}
