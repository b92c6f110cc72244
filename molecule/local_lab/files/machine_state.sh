#!/bin/sh
# Prints what the role must leave as it was in the machine's own namespaces.
set -eu
PATH=$PATH:/usr/sbin:/sbin

for save in iptables-save ip6tables-save; do
    "$save" | sed -e '/^#/d' -e 's/\[[0-9]*:[0-9]*\]//'
done
ip -brief link
ip -4 -brief address
ip -4 route
# The names of namespaces are mounts by nature.
findmnt --raw --noheadings --output TARGET,SOURCE,PROPAGATION | grep -v '^/run/netns'
for path in /etc/docker /etc/containerd /opt/containerd /var/lib/docker /var/lib/containerd; do
    [ ! -e "$path" ] || find "$path" -maxdepth 1 -printf '%p %T@\n'
done
for setting in /proc/sys/net/ipv4/ip_forward /proc/sys/net/bridge/bridge-nf-call-*; do
    [ ! -e "$setting" ] || grep -H . "$setting"
done
