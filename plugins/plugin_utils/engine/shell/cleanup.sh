# shellcheck shell=dash disable=SC2154
# Helps to remove what trials left on a host.
# Reads: toolbox_dir, lease_dir.

# find_busybox: says the path of a toolbox's BusyBox, if the host has one. It runs in the host's own shell.
find_busybox() {
    local path
    for path in "$toolbox_dir"/*/.layercost/busybox; do
        if [ -x "$path" ]; then
            say busybox "$path"
        fi
    done
}

# remove_lease_dir: removes the lease's directory, unless a lease, a slot or someone else's file is left in it.
remove_lease_dir() {
    rm -f "$lease_dir/layercost-next"
    rmdir "$lease_dir"/takeover-* "$slots" "$lease_dir" 2>/dev/null
}
