#!/bin/sh
# Builds a Debian 12 that holds OpenStack and all that it needs. Nothing in it is set up yet.
# Usage: build_tree.sh TREE MIRROR
set -eu
work=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work"

# The packages of the single services would add only their launchers, and programs that this cloud does not use.
openstack=keystone,glance-common,placement-common,nova-common,neutron-common,python3-fixtures,python3-openstacksdk
servers=mariadb-server,rabbitmq-server,uwsgi-plugin-python3
compute=genisoimage,ipxe-qemu,libvirt-clients,libvirt-daemon,python3-libvirt,qemu-system-x86,qemu-utils
network=conntrack,dnsmasq-base,dnsmasq-utils,ipset,iptables,iputils-arping
tools=curl,mount,procps,tini

# mmdebstrap gives the package scripts a read-only /proc, and starts no service. The hooks' $1 is the new system's root.
# shellcheck disable=SC2016
unshare --mount --pid --fork --kill-child --mount-proc mmdebstrap --variant=apt \
    --include="$openstack,$servers,$compute,$network,$tools" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --dpkgopt='path-exclude=/usr/share/man/*' \
    --customize-hook='chroot "$1" useradd --system --user-group libvirt-qemu' \
    bookworm "$work/root" "$2"
: >"$work/root/etc/resolv.conf"
mv "$work/root" "$1"
