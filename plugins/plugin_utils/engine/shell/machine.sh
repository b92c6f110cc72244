# shellcheck shell=dash
# What a trial does to the host around it, and reads from it.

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

# count_proxy_time FACT ADDRESS PORT...: says the CPU ticks that docker-proxy has used for these ports.
count_proxy_time() {
    local fact="$1" address="$2" pid port ticks=0
    shift 2
    for pid in $(pidof docker-proxy); do
        for port; do
            if tr '\0' ' ' <"/proc/$pid/cmdline" | grep -qF -e "-host-ip $address -host-port $port "; then
                ticks=$((ticks + $(awk '{ print $14 + $15 }' "/proc/$pid/stat")))
            fi
        done
    done 2>/dev/null
    say "$fact" "$ticks"
}
