# shellcheck shell=dash disable=SC2154
# Brings a host's data and caches back to the state just after provisioning.

# empty_lab_dir DIRECTORY [KEEP]: deletes all that is in a directory of the lab's, except the entry KEEP. By default
# that is the mark which observe.sh put there.
empty_lab_dir() {
    local entry keep="${2-.layercost-storage}"
    [ -d "$1" ] || return 0
    refuse_to_follow "$1"
    for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
        if [ "${entry##*/}" != "$keep" ] && { [ -e "$entry" ] || [ -L "$entry" ]; }; then
            must "delete $entry" rm -rf "$entry"
            say changed "$entry"
        fi
    done
}

# reset_caches MOST: drops the page cache, or only syncs if more than MOST containers and VMs of other people run.
reset_caches() {
    if [ $(($(count_other_workloads) - own_workloads)) -le "$1" ]; then
        drop_caches && say caches dropped
    else
        sync
    fi
}
