# shellcheck shell=dash disable=SC2154
# Helps to remove what trials left on a host.
# Reads: toolbox_dir, lease_dir, check_mode.

# find_busybox: says the path of a toolbox's BusyBox, if the host has one. It runs in the host's own shell.
find_busybox() {
    local path
    for path in "$toolbox_dir"/*/.layercost/busybox; do
        if [ -x "$path" ]; then
            say busybox "$path"
        fi
    done
}

# find_lease: says the path of the lease, if there is one. It may have expired.
find_lease() {
    if [ -L "$lease_dir/lease" ]; then
        say lease "$lease_dir/lease"
    fi
}

# remove_client_namespaces PREFIX: removes the network namespaces whose files begin with it, and with them their links.
# If $check_mode is set, it only says that it would.
remove_client_namespaces() {
    local file
    for file in "$lease_dir/$1"*; do
        if [ ! -f "$file" ] || [ -L "$file" ]; then
            continue
        fi
        say changed "$file"
        if [ -z "$check_mode" ]; then
            umount "$file" 2>/dev/null
            must "remove $file" rm "$file"
        fi
    done
}

# remove_lease_dir: removes the lease's directory, unless a lease, a slot or someone else's file is left in it.
remove_lease_dir() {
    rm -f "$lease_dir/layercost-next"
    rmdir "$lease_dir"/takeover-* "$slots" "$lease_dir" 2>/dev/null
}
