"""The plan's paragraphs about hosts: what each needs, and what will change on it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...common import names
from ...common.prose import bullets, counted, listed
from ...common.units import approximate_size
from ...model.needs import HostNeeds
from ...model.plan import Guest, Host, Monitor, Plan
from ...providers import has_shell, is_cloud, provider_for, provider_specs
from ...providers.boots import host_under
from ...runtimes import runtime_specs
from ..guest_needs import guest_disk, guest_memory, memory_at_once, saved_bytes
from ..needs import needs_by_host


def host_paragraphs(plan: Plan) -> Iterator[str]:
    """Yield a paragraph for each host that exists, and then one for each set of the lab's guests that are alike."""
    alike: dict[tuple[str, ...], list[Host]] = {}
    for name, needs in needs_by_host(plan).items():
        host = plan.hosts[name]
        if host.guest:
            alike.setdefault((_amounts(needs.memory, needs.disk), *_changes(host, needs)), []).append(host)
            continue
        yield from ("", f"Host {name}, on machine {host.machine}, needs about {_host_needs(plan, host, needs)}.")
        yield from bullets([*_changes(host, needs), *_hypervisor_changes(plan, host)])
        if name in plan.monitors:
            yield from bullets(_meters(plan.monitors[name]))
    for (amounts, *changes), guests in alike.items():
        who = f"The guest {guests[0].name}" if len(guests) == 1 else f"Each of these {len(guests)} guests"
        yield from ("", f"{who} needs about {amounts} inside.")
        yield from bullets([*_making(guests), *changes])


def _amounts(memory: int, disk: int) -> str:
    """Return the words for so many bytes of memory and of disk. Memory under one MiB is not worth a word."""
    of_disk = f"{approximate_size(disk)} of disk"
    return f"{approximate_size(memory)} of memory and {of_disk}" if memory >= 1 << 20 else of_disk


def _host_needs(plan: Plan, host: Host, needs: HostNeeds) -> str:
    """Return the words for the memory and disk that a host needs for its own trials and for the lab's guests."""
    guests = {guest.name: guest.guest_or_fail for guest in plan.guests_of(host.name)}
    memory = max(needs.memory, memory_at_once(guests, needs))
    amounts = _amounts(memory, needs.disk + sum(map(guest_disk, guests.values())))
    return f"{amounts}, with its {counted(len(guests), 'guest')}" if guests else amounts


def _making(guests: Sequence[Host]) -> Iterator[str]:
    """Yield how guests are made: one sentence for all that have the same host and the same virtual hardware."""
    alike: dict[str, list[str]] = {}
    for host in guests:
        guest = host.guest_or_fail
        provider = provider_specs()[guest.hypervisor]
        in_cloud = provider.platform.is_cloud
        # Only the user's own DHCP server needs to know a MAC address.
        mac = f", {guest.mac}" if guest.network == "bridge" and not (guest.prefix_length or in_cloud) else ""
        hardware = _flavor(guest) if in_cloud else _hardware(guest)
        place = f"Made on {host.lease_host} under {provider.title} as {names.DOMAIN_PREFIX}NAME, with {hardware}"
        alike.setdefault(place, []).append(f"{host.name} ({guest.system}, {guest.address}{mac})")
    for place, members in alike.items():
        yield f"{place}: {listed(members, most=len(members))}."


def _flavor(guest: Guest) -> str:
    """Return the words for the size of a guest in a cloud."""
    return (
        f"a flavour of {counted(guest.wanted_cpus, 'CPU')}, {approximate_size(guest_memory(guest))} of memory "
        f"and at least {approximate_size(guest_disk(guest))} of disk"
    )


def _hardware(guest: Guest) -> str:
    """Return the words for a guest's virtual hardware."""
    cpus = counted(guest.cpus, "CPU") if guest.cpus else f"all CPUs up to {guest.most_cpus}"
    if guest.pinning:
        cpus += f" (pinned to {','.join(map(str, guest.pinning))})"
    elif guest.is_tuned:
        cpus += " (pinned)"
    rate = f", limited to {guest.nic_rate / 1e6:g} Mbit/s" if guest.nic_rate else ""
    return (
        f"{cpus}, {approximate_size(guest_memory(guest))} of memory, "
        f"a data disk of {approximate_size(guest.disk_size)} "
        f"({guest.disk_bus}, cache {guest.disk_cache}) and a NIC ({guest.nic_model}, {guest.network}{rate})"
    )


def _changes(host: Host, needs: HostNeeds) -> Iterator[str]:
    """Yield what provisioning and the trials do to a Linux host."""
    if not has_shell(host):
        return
    if host.in_local_lab:
        packages = "iproute2, iptables and Docker (whose system daemon stays off)" if host.is_target else "iproute2"
        yield f"Installs what is missing of {packages}."
        yield f"Makes the network namespace {host.netns}, with {host.address} and no route out."
    for runtime in runtime_specs().values():
        yield from runtime.installation(host, needs)
    toolboxes = (f"made of {needs.images[name]}" if name in needs.images else name for name in needs.toolboxes)
    yield f"Unpacks the toolbox {', '.join(toolboxes)} in {host.state_dir}/{names.TOOLBOX_DIR}."
    for runtime in runtime_specs().values():
        yield from runtime.changes(host, needs)
    yield f"Writes benchmark data in {host.data_dir}/{names.WORK_DIR}, and a lease in {host.lease_dir}."
    if link := host.client_link:
        where = f"the guests' bridge {link.bridge}" if link.bridge else f"the host, which gets {link.gateway}"
        yield f"Runs clients on half of its cores, in a network namespace with {link.address}, linked to {where}."
    if needs.files:
        yield f"Gets a copy of {', '.join(needs.files.values())}."
    if count := len(needs.data_sets):
        yield (
            f"Loads {counted(count, 'data set')} there, at most {approximate_size(needs.loaded)} at a time, "
            "and removes each after its last trial."
        )
    if needs.drops_caches and host.allow_disruption:
        yield "Drops the page cache before disk trials."
    elif needs.drops_caches and not host.in_local_lab:
        yield "Drops the page cache before disk trials, unless other containers or VMs run there."


def _hypervisor_changes(plan: Plan, host: Host) -> Iterator[str]:
    """Yield how a host is tuned, and what the providers of its guests do to it."""
    if host.tuning:
        settings = ", ".join(f"{name} to {value}" for name, value in host.tuning.items())
        yield f"Sets {settings}, until `teardown`."
    by_provider: dict[str, list[Guest]] = {}
    for guest in plan.guests_of(host.name):
        by_provider.setdefault(guest.guest_or_fail.hypervisor, []).append(guest.guest_or_fail)
    for provider in by_provider:
        yield from provider_specs()[provider].changes(host_under(host, provider))
    if not by_provider:
        return
    saved = approximate_size(max(map(saved_bytes, by_provider.values())))
    if is_cloud(host):
        yield "Pauses idle guests."
    elif all(provider_for(host_under(host, provider)).can_pause for provider in by_provider):
        yield f"Pauses idle guests. If they do not all fit in memory, it saves them to disk, which takes up to {saved}."
    else:
        yield f"Saves idle guests to disk, which takes up to {saved}."


def _meters(monitor: Monitor) -> Iterator[str]:
    """Yield how a machine's power is measured."""
    if monitor.bmc == "host":
        yield "Installs ipmitool if it is missing, and asks its own BMC for the power."
    if monitor.bmc == "network":
        yield "Has its BMC asked for the power, by the controller."
    if monitor.meter:
        yield f"Has its wall meter read by the controller, through a {monitor.meter.replace('url', 'URL')}."
