# shellcheck shell=dash
# A host's page cache and swap, as a trial drops the one and watches the other.

# drop_caches: writes out and empties the page cache.
drop_caches() {
    sync
    echo 3 2>/dev/null >/proc/sys/vm/drop_caches || fail "Cannot write to /proc/sys/vm/drop_caches."
}

# count_swapping FACT: says how many pages went to or from swap since boot, if the host has any.
count_swapping() {
    if { read -r _ && read -r _; } 2>/dev/null </proc/swaps; then
        say "$1" "$(awk '/^pswp(in|out) / { pages += $2 } END { printf "%.0f", pages }' /proc/vmstat)"
    fi
}
