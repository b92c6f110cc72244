# shellcheck shell=dash
# Makes the network namespace in which a host runs its own benchmarks' clients. cleanup.sh removes it.
# A veth pair leads from it to the host: lab0 is the end inside, and the port is the end outside.

# make_client_namespace BUSYBOX FILE PORT ADDRESS/PREFIX GATEWAY [BRIDGE]: makes the namespace at FILE, unless it is as
# wanted. The port joins the bridge, which has the gateway's address. Without a bridge, the port itself gets that.
make_client_namespace() {
    local busybox="$1" file="$2" port="$3" address="$4" gateway="$5" bridge="${6-}"
    if ! in_client_namespace ip -o -4 addr show lab0 2>/dev/null | grep -qF " $address " ||
        ! ip link show "$port" >/dev/null 2>&1; then
        must "make a network namespace for the client" create_client_namespace
    fi
    if [ "$bridge" ]; then
        must "plug the client into $bridge" ip link set "$port" master "$bridge"
    elif ! ip -o -4 addr show "$port" | grep -qF " $gateway/"; then
        must "give $port the address $gateway" ip addr add "$gateway/${address#*/}" dev "$port"
    fi
    must "bring $port up" ip link set "$port" up
}

# in_client_namespace APPLET ARGUMENT...: runs one of BusyBox's programs in the namespace.
in_client_namespace() {
    "$busybox" nsenter "-n$file" "$busybox" "$@"
}

# create_client_namespace: replaces the namespace with a new one. The port is left down.
create_client_namespace() {
    ip link delete "$port" 2>/dev/null
    umount "$file" 2>/dev/null
    mkdir -p "${file%/*}" && : >"$file" && "$busybox" unshare "--net=$file" "$busybox" true &&
        # BusyBox cannot name a pair's other end. In a new namespace the kernel calls it veth0.
        in_client_namespace ip link add lab0 type veth &&
        in_client_namespace ip link set veth0 name "$port" &&
        in_client_namespace ip link set "$port" netns $$ &&
        in_client_namespace ip link set lo up &&
        in_client_namespace ip link set lab0 up &&
        in_client_namespace ip addr add "$address" dev lab0 &&
        in_client_namespace ip route add default via "$gateway"
}
