# shellcheck shell=sh disable=SC2154
# Replaces functions of the other libraries for a guest in a cloud. That guest has no data disk, since a cloud's
# snapshot holds only the system disk. Its data directory is an ordinary one, on the filesystem that Docker uses too.

mount_data_disk() { mkdir -p "$data"; }

move_to_data_disk() { :; }

check_data_disk() {
    mkdir -p "$data"
    check_not_in_memory "$data"
}

is_on_data_disk() { [ -e "$1" ] && [ "$(filesystem_of "$1")" = "$(filesystem_of "$data")" ]; }
