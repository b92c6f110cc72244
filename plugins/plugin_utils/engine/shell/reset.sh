# shellcheck shell=dash disable=SC2154
# Brings a host's containers, volumes and caches back to the state just after provisioning.

# empty_own DIRECTORY [KEEP]: keeps the entry of that name, or else the mark that observe.sh put there.
empty_own() {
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

# reset_daemons SOCKET...
reset_daemons() {
    local socket name path
    for socket; do
        daemon=unix://$socket
        remove_trial_containers
        for name in $(ours volume ls --filter label=layercost.lab=storage); do
            path=$(docker --host "$daemon" volume inspect --format '{{.Mountpoint}}' "$name")
            # Another driver's volume is not a directory of Docker's own.
            case $path in
            /*/volumes/"$name"/_data) empty_own "$path" ;;
            *) abort "Cannot empty the volume $name: it is at '$path'." ;;
            esac
        done
    done
}

# reset_caches MOST: drops them unless more than so many containers and VMs of other people run.
reset_caches() {
    if [ $(($(count_other_workloads) - $(count_own_pods))) -le "$1" ]; then
        drop_caches && say caches dropped
    else
        sync
    fi
}
