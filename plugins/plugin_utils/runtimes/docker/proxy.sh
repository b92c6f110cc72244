# shellcheck shell=dash
# Whether docker-proxy, and not the kernel's NAT, carries a trial's traffic.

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
