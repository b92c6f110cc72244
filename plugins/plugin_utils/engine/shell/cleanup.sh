# shellcheck shell=dash disable=SC2154
# Removes what trials left on a host.
# Given: toolbox_dir, lease_dir, daemon.

# Runs in the host's own shell, to find the toolbox's.
find_busybox() {
    local path
    for path in "$toolbox_dir"/*/.layercost/busybox; do
        [ ! -x "$path" ] || say busybox "$path"
    done
}

ours() {
    docker --host "$daemon" "$@" --quiet 2>/dev/null
}

remove_trial_containers() {
    local id
    for id in $(ours ps --all --filter label=layercost.lab=trial); do
        [ "$check_mode" ] || must "remove the container $id" docker --host "$daemon" rm --force --volumes "$id"
        say changed "$id"
    done
}

# The roles that remove these need Python, which a host that only ran native trials may lack.
find_docker_objects() {
    if command -v docker >/dev/null && ! docker --host "$daemon" version >/dev/null 2>&1; then
        say silent_daemon "$daemon"
    fi
    say docker_objects "$({
        ours ps --all --filter label=layercost.lab
        ours volume ls --filter label=layercost.lab
        ours network ls --filter label=layercost.lab
    } | wc -l)"
}

remove_lease_dir() {
    rm -f "$lease_dir/layercost-next"
    rmdir "$lease_dir"/takeover-* "$slots" "$lease_dir" 2>/dev/null
}
