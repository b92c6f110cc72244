# shellcheck shell=dash disable=SC2154
# A host's memory: a trial drops its page cache, touches its free pages, and watches its swap.

# drop_caches: writes out and empties the page cache.
drop_caches() {
    sync
    echo 3 2>/dev/null >/proc/sys/vm/drop_caches || fail "Cannot write to /proc/sys/vm/drop_caches."
}

# touch_free_memory: writes once to nearly every free page of a guest, so that its hypervisor has mapped them all.
touch_free_memory() {
    local mebibytes began
    read_clock
    began=$now
    mebibytes=$(awk '$1 == "MemFree:" { printf "%.0f", $2 / 1024 * 0.95 - 96 }' /proc/meminfo)
    if [ "$mebibytes" -gt 0 ]; then
        dd if=/dev/zero of=/dev/null bs="${mebibytes}M" count=1 iflag=fullblock 2>/dev/null ||
            fail "Cannot use $mebibytes MiB of free memory before the trial." || return
    fi
    read_clock
    say waited.touch $((now - began))
}

# count_swapping FACT: says how many pages went to or from swap since boot, if the host has any.
count_swapping() {
    if { read -r _ && read -r _; } 2>/dev/null </proc/swaps; then
        say "$1" "$(awk '/^pswp(in|out) / { pages += $2 } END { printf "%.0f", pages }' /proc/vmstat)"
    fi
}
