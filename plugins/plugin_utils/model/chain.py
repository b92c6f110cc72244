"""The stacks between metal and a container, each one layer from the one before."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .plan import NATIVE, Host, Stack

LAYERS = ("hypervisor", "container", "variant", "limits")


def metal_parents(hosts: Iterable[Host]) -> dict[str, str]:
    """For each guest, the target on metal of its machine, if there is one."""
    hosts = list(hosts)
    metal = {host.machine: host.name for host in reversed(hosts) if host.is_target and not host.is_guest}
    return {host.name: metal[host.machine] for host in hosts if host.is_guest and host.machine in metal}


def chain(stack: Stack, metal: str | None) -> list[tuple[str, Stack]]:
    """Each link with the layer that it adds, from native on metal to the stack itself."""
    native = Stack(stack.target, NATIVE, client=stack.client, instances=stack.instances, spread=stack.spread)
    # A client on the metal host is no remote client to that host.
    links = [("", on_metal(native, metal))] if metal and metal != stack.client else []
    links.append(("hypervisor", native))
    if stack.runtime != NATIVE:
        storage, network = stack.storage and "bind", stack.network and "host"
        plain = replace(native, runtime=stack.runtime, storage=storage, network=network)
        variant = replace(stack, cpus=None, memory=None, engine_args=None)
        links += [("container", plain), *[("variant", variant)] * (variant != plain)]
        links += [("limits", stack)] * (stack != variant)
    return links


def on_metal(stack: Stack, metal: str) -> Stack:
    return replace(stack, target=metal, spread=())


def links_for(stack: Stack, metal: str | None) -> list[Stack]:
    """All that a report needs to split the stack's cost, and to set its container against one on metal."""
    links = chain(stack, metal)
    twins = [on_metal(link, metal) for layer, link in links if layer == "container" and metal and not links[0][0]]
    return [*(link for __, link in links), *twins]
