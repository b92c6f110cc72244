"""The chain of stacks that leads from native on bare metal to a given stack, adding one layer at each link.

A report splits a stack's cost into layers by comparing each link with the one before it.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from .plan import NATIVE, PASSTHROUGH, REFERENCE_SYSTEM, Host, Stack

LAYERS = ("hypervisor", "guest_system", "container", "rootless", "variant", "limits")


def metal_parents(hosts: Iterable[Host]) -> dict[str, str]:
    """Return, by guest, the bare-metal target on the guest's machine. A guest whose machine has none is left out."""
    hosts = list(hosts)
    metal = {host.machine: host.name for host in reversed(hosts) if host.is_target and not host.is_guest}
    return {host.name: metal[host.machine] for host in hosts if host.is_guest and host.machine in metal}


def reference_guests(hosts: Iterable[Host]) -> dict[str, str]:
    """Return, by guest, the reference guest that differs from it only in its system. Most guests have none.

    A reference guest runs its host's kernel, so what it costs is the hypervisor's alone.
    """
    guests = [host for host in hosts if host.guest]
    references = [host for host in guests if host.guest_or_fail.system == REFERENCE_SYSTEM]
    found: dict[str, str] = {}
    for host in guests:
        alike = [one for one in references if _virtual_hardware(one) == _virtual_hardware(host)]
        if alike and host not in references:
            found[host.name] = alike[0].name
    return found


def _virtual_hardware(host: Host) -> tuple[object, ...]:
    """Return all about one of the lab's guests that can change its speed, except its system."""
    guest = host.guest_or_fail
    return (
        *(host.lease_host, guest.hypervisor, guest.options, guest.cpus, bool(guest.pinning), guest.memory),
        *(guest.preallocation, guest.disk_bus, guest.disk_cache, guest.nic_model, guest.nic_rate),
    )


def chain(stack: Stack, metal: str | None, reference: str | None = None) -> list[tuple[str, Stack]]:
    """Return the links from native on bare metal to the stack itself, each after the name of the layer that it adds.

    `metal` is the bare-metal target beneath a guest's stack, or None. The link on that target adds no layer, so its
    layer's name is empty. `reference` is the guest's reference guest, or None. Without one, the layer `hypervisor`
    includes the guest system.
    """
    single = stack.unreplicated
    native = Stack(stack.target, NATIVE, client=stack.client, instances=stack.instances, spread=single.spread)
    links = []
    # The metal host cannot be its own remote client, so a stack whose client it is has no link there.
    if metal and metal != stack.client:
        links.append(("", on_metal(native, metal)))
    if reference and reference != stack.client and not single.spread:
        links += [("hypervisor", replace(native, target=reference)), ("guest_system", native)]
    else:
        links.append(("hypervisor", native))
    if stack.runtime != NATIVE:
        # The plain container uses the host's storage and network, as a native run does.
        storage = "bind" if stack.storage else None
        network = "host" if stack.network else None
        mode = PASSTHROUGH if stack.network_mode else None
        plain = replace(native, runtime=stack.runtime, storage=storage, network=network, network_mode=mode)
        links.append(("container", plain))
        if stack.rootless:
            plain = replace(plain, rootless=True)
            links.append(("rootless", plain))
        variant = replace(single, cpus=None, memory=None, engine_args=None)
        if variant != plain:
            links.append(("variant", variant))
        if stack != variant:
            links.append(("limits", stack))
    return links


def on_metal(stack: Stack, metal: str) -> Stack:
    """Return the same stack with the bare-metal host `metal` as its target."""
    return replace(stack, target=metal, spread=())


def links_for(stack: Stack, metal: str | None, reference: str | None) -> list[Stack]:
    """Return the stacks that a report needs to split a stack's cost into layers.

    Those are the links of its chain and, for a container in a guest, the same plain container on bare metal.
    """
    links = chain(stack, metal, reference)
    stacks = [link for __, link in links]
    first_layer = links[0][0]
    starts_on_metal = not first_layer
    if metal and starts_on_metal:
        stacks += [on_metal(link, metal) for layer, link in links if layer == "container"]
    return stacks
