# shellcheck shell=dash
# Tries the ways from a host to others, with the programs that it has. Each function says one fact, and may run in the
# background.

# try_port ADDRESS PORT: says whether a TCP connection is `refused`, which shows that the way is open, or else why not.
# It says nothing if the host's programs cannot tell.
try_port() {
    local output status
    if command -v bash >/dev/null; then
        # shellcheck disable=SC2016
        output=$(timeout 3 bash -c ': <>"/dev/tcp/$1/$2"' bash "$1" "$2" 2>&1)
    else
        # The option -T crashes some builds of BusyBox.
        output=$(timeout 3 wget -Y off -O /dev/null "http://$1:$2/" 2>&1)
    fi
    status=$?
    # After a timeout, the status is 124, or with BusyBox 143.
    case "$status $output" in
    '0 '* | *refused*) say "port.$1:$2" refused ;;
    *'No route'* | *'Host is unreachable'*) say "port.$1:$2" "no route to host" ;;
    *unreachable*) say "port.$1:$2" "network unreachable" ;;
    '124 '* | '143 '*) say "port.$1:$2" "no answer" ;;
    esac
}

# try_address INTERFACE ADDRESS: says the MAC address of whatever has an address on that interface's network, or `free`.
# It says nothing if the host has no ping.
try_address() {
    command -v ping >/dev/null || return 0
    if ping -c 1 -W 1 -I "$1" "$2" >/dev/null 2>&1; then
        say "address.$2" "$(awk -v address="$2" '$1 == address { print $4; exit }' /proc/net/arp)"
    else
        say "address.$2" free
    fi
}
