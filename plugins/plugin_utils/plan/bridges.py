"""Keeps a host's firewall out of the traffic of its bridged guests, where its cost would count as the hypervisor's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..model.plan import Host, Series
from ..providers import has_shell


def with_plain_bridges(hosts: Mapping[str, Host], series: Iterable[Series]) -> dict[str, Host]:
    """Return the hosts, with br_netfilter tuned off on each that consents and whose bridged guests have a client.

    Without consent, such guests are refused if it turns out to be on. A node of a cluster needs it.
    """
    targets = (hosts[name] for one in series if one.fields.remote_client for name in one.fields.targets)
    bridging = {host.lease_host for host in targets if host.guest and host.guest.network == "bridge"}
    tuned = dict(hosts)
    for host in map(hosts.__getitem__, bridging):
        if host.allow_disruption and has_shell(host) and not host.node and not host.in_local_lab:
            tuned[host.name] = replace(host, tuning={"bridge_netfilter": "false"} | (host.tuning or {}))
    return tuned
