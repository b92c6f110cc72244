# shellcheck shell=sh
# Waits for cloud-init to finish, and turns it off for later boots.

wait_for_cloud_init() {
    has cloud-init && [ ! -e /etc/cloud/cloud-init.disabled ] || return 0
    wait_for 900 test -e /run/cloud-init/result.json ||
        fail "cloud-init has not ended after 15 minutes: $(tail -n 5 /var/log/cloud-init.log)"
}

# retire_cloud_init [MAC]: turns cloud-init off. The network's config refers to eth0, and it was cloud-init that gave the
# NIC of that MAC its name at each boot, so a link file of systemd takes that over.
retire_cloud_init() {
    has cloud-init || return 0
    if [ -n "${1-}" ] && has_systemd; then
        mkdir -p /etc/systemd/network
        printf '[Match]\nMACAddress=%s\n\n[Link]\nName=eth0\n' "$1" >/etc/systemd/network/10-layercost.link
    fi
    mkdir -p /etc/cloud/cloud.cfg.d
    # A version that ignores cloud-init.disabled must at least not look for a metadata server on the network.
    echo 'datasource_list: [NoCloud, None]' >/etc/cloud/cloud.cfg.d/99_layercost.cfg
    : >/etc/cloud/cloud-init.disabled
}

# set_name_servers ADDRESS...: writes resolv.conf. ifupdown passes name servers only to resolvconf, which small images
# lack.
set_name_servers() {
    [ $# -eq 0 ] || [ -L /etc/resolv.conf ] || printf 'nameserver %s\n' "$@" >/etc/resolv.conf
}

# list_in_hosts NAME: adds the guest's own name to /etc/hosts. sudo looks that name up, and would otherwise wait for a
# name server at every task.
list_in_hosts() {
    grep -Eqs "[[:space:]]$1([[:space:]]|\$)" /etc/hosts || printf '\n127.0.1.1 %s\n' "$1" >>/etc/hosts
}
