#!/bin/sh
# udhcpc gives the lease in the environment.
# shellcheck disable=SC2154
[ "$1" = bound ] || exit 0
ip address flush dev "$interface"
ip address add "$ip/$mask" dev "$interface"
[ -z "$router" ] || ip route add default via "${router%% *}"
for server in $dns; do
    echo "nameserver $server"
done >/etc/resolv.conf
