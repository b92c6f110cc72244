# shellcheck shell=sh
# Lets cloud-init end, and makes later boots do without it.

wait_for_cloud_init() {
    has cloud-init && [ ! -e /etc/cloud/cloud-init.disabled ] || return 0
    wait_for 900 test -e /run/cloud-init/result.json ||
        fail "cloud-init has not ended after 15 minutes: $(tail -n 5 /var/log/cloud-init.log)"
}

# retire_cloud_init MAC. The network's config names eth0, and it was cloud-init that gave that name at each boot.
retire_cloud_init() {
    has cloud-init || return 0
    if has_systemd; then
        mkdir -p /etc/systemd/network
        printf '[Match]\nMACAddress=%s\n\n[Link]\nName=eth0\n' "$1" >/etc/systemd/network/10-layercost.link
    fi
    mkdir -p /etc/cloud/cloud.cfg.d
    # For a version that ignores the marker: it must not look for a metadata address.
    echo 'datasource_list: [NoCloud, None]' >/etc/cloud/cloud.cfg.d/99_layercost.cfg
    : >/etc/cloud/cloud-init.disabled
}

# ifupdown passes name servers on only to resolvconf, which small images lack.
set_name_servers() {
    [ $# -eq 0 ] || [ -L /etc/resolv.conf ] || printf 'nameserver %s\n' "$@" >/etc/resolv.conf
}

# sudo looks the host's own name up, and would wait for a name server at every task.
list_in_hosts() {
    grep -Eqs "[[:space:]]$1([[:space:]]|\$)" /etc/hosts || printf '\n127.0.1.1 %s\n' "$1" >>/etc/hosts
}
