# shellcheck shell=dash disable=SC2154
# Removes what trials left in Docker, for a reset and for teardown.
# Given: check_mode. A reset also has the functions of engine/shell/reset.sh.

# list_ids DOCKER-ARGUMENT...: prints the ids that a listing of $daemon gives, or none if the daemon does not answer.
list_ids() {
    docker --host "$daemon" "$@" --quiet 2>/dev/null
}

# remove_trial_containers: removes every trial's container from $daemon, with its anonymous volumes.
remove_trial_containers() {
    local id
    for id in $(list_ids ps --all --filter label=layercost.lab=trial); do
        [ "$check_mode" ] || must "remove the container $id" docker --host "$daemon" rm --force --volumes "$id"
        say changed "$id"
    done
}

# release_objects KIND FILTER ID...: finds the containers that use the lab's objects of one kind, and are not the lab's.
# In the lab's private daemon it removes them, since that goes anyway. Elsewhere it names them, and ends the script.
release_objects() {
    local kind="$1" filter="$2" id name
    shift 2
    for id; do
        # A container that someone has made from a toolbox's image has that image's label.
        for name in $(docker --host "$daemon" ps --all --filter "$filter=$id" --format '{{.Label "layercost.lab"}}/{{.Names}}' |
            grep -v -e ^trial/ -e ^storage/); do
            name=${name##*/}
            [ "$is_private" ] || abort "The container $name is not the lab's, and uses its $kind $id." \
                "Remove that container, and tear down again."
            [ "$check_mode" ] || must "remove the container $name" docker --host "$daemon" rm --force --volumes "$name"
            say changed "$name"
        done
    done
}

# clean_up_daemon URL [IS-PRIVATE]: removes the trials' containers, and says how many other objects of the lab's are left.
# The roles that remove those need Python, which a host that only ran native trials may lack.
clean_up_daemon() {
    daemon=$1 is_private=${2-}
    remove_trial_containers
    # shellcheck disable=SC2046
    {
        release_objects volume volume $(list_ids volume ls --filter label=layercost.lab)
        release_objects network network $(docker --host "$daemon" network ls --filter label=layercost.lab --format '{{.Name}}' 2>/dev/null)
        release_objects image ancestor $(list_ids images --filter label=layercost.lab=toolbox)
    }
    if command -v docker >/dev/null && ! docker --host "$daemon" version >/dev/null 2>&1; then
        say unreachable_daemon "$daemon"
    fi
    say docker_objects "$({
        list_ids ps --all --filter label=layercost.lab
        list_ids volume ls --filter label=layercost.lab
        list_ids network ls --filter label=layercost.lab
    } | wc -l)"
}

# reset_daemons SOCKET...: removes the trials' containers, and empties the lab's volumes.
reset_daemons() {
    local socket name path
    for socket; do
        daemon=unix://$socket
        remove_trial_containers
        for name in $(list_ids volume ls --filter label=layercost.lab=storage); do
            path=$(docker --host "$daemon" volume inspect --format '{{.Mountpoint}}' "$name")
            # Another driver's volume is not a directory of Docker's own.
            case $path in
            /*/volumes/"$name"/_data) empty_lab_dir "$path" ;;
            *) abort "Cannot empty the volume $name: it is at '$path'." ;;
            esac
        done
    done
}

# reset_daemons_below DIRECTORY: resets every daemon whose socket is in a subdirectory.
# A host of the local lab has a daemon for each storage driver.
reset_daemons_below() {
    reset_daemons "$1"/*/docker.sock
}
