# shellcheck shell=dash disable=SC2154
# Removes what trials left on a host.
# Given: toolbox_dir, lease_dir.

# Runs in the host's own shell, to find the toolbox's.
find_busybox() {
    local path
    for path in "$toolbox_dir"/*/.layercost/busybox; do
        [ ! -x "$path" ] || say busybox "$path"
    done
}

remove_lease_dir() {
    rm -f "$lease_dir/layercost-next"
    rmdir "$lease_dir"/takeover-* "$slots" "$lease_dir" 2>/dev/null
}
