"""The copies of guests that an explanation makes. Each differs from its original in one mechanism, such as tuning."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..common.errors import LabError
from ..model.explanation import Mechanism, WorseHeadline
from ..model.plan import Host, Plan
from ..providers import provider_specs
from .inventory.hosts import Inventory

# The inventory group that the playbook explain adds the copies to.
COPIES_GROUP = "layercost_guest_copies"


@dataclass(frozen=True)
class GuestCopy:
    """A copy of the guest `original`. `variables` are the inventory variables in which it differs."""

    name: str
    original: str
    mechanism: Mechanism
    variables: dict[str, str] = field(hash=False)

    def as_host(self, plan: Plan, inventory: Inventory) -> Host:
        """Return the copy as a host of a plan, with the sizes that the plan gave its original."""
        if self.name not in inventory.hosts:
            raise LabError(f"This run needs the guest {self.name}, which only the playbook explain makes. Use that.")
        original, host = plan.hosts[self.original].guest_or_fail, inventory.hosts[self.name]
        if host.guest_or_fail.options == original.options:
            names = ", ".join(self.variables)
            raise LabError(f"explain cannot give {self.name} its own {names}. Set those in the inventory, not with -e.")
        guest = replace(
            host.guest_or_fail,
            most_cpus=original.most_cpus,
            needed_memory=original.needed_memory,
            disk_size=original.disk_size,
        )
        return replace(host, guest=guest)


def guest_copies(plan: Plan, worse: Sequence[WorseHeadline], inventory: Inventory) -> list[GuestCopy]:
    """Return the copies that can help to explain these headlines. `inventory` is the user's own, without copies.

    A bridged guest has none, since only the user can give out an address on that network. Nor has a cluster's node.
    """
    taken = {host.guest.address for host in inventory.hosts.values() if host.guest}
    copies = []
    for host in _compared_guests(plan, worse):
        guest = host.guest_or_fail
        if guest.network == "bridge" or host.node:
            continue
        for mechanism, variables in provider_specs()[guest.hypervisor].removals(guest, inventory.variables(host.name)):
            subnet = ipaddress.IPv4Network(inventory.parent_host(host).hypervisor_or_fail.subnet)
            # The subnet's first address is the host's.
            free = [str(address) for address in subnet.hosts() if str(address) not in taken][1:]
            if free:
                taken.add(free[-1])
                name = f"{host.name}-{mechanism.name.replace('_', '-')}-copy"
                copies.append(GuestCopy(name, host.name, mechanism, variables | {"guest_address": free[-1]}))
    return copies


def compared_guest(plan: Plan, workload: str, stack: str) -> str | None:
    """Return the lab's guest that a stack runs in, if it runs in one alone, and its baseline not in one like it."""
    of_workload = {series.stack: series for series in plan.series if series.workload == workload}
    own = of_workload[stack].fields
    guest = plan.hosts[own.target].guest
    of_baseline = plan.hosts[of_workload[of_workload[stack].baseline].fields.target].guest
    if not guest or own.spread or (of_baseline and of_baseline.options == guest.options):
        return None
    return own.target


def _compared_guests(plan: Plan, worse: Sequence[WorseHeadline]) -> Iterator[Host]:
    names = (compared_guest(plan, headline.workload, headline.stack) for headline in worse)
    for name in dict.fromkeys(names):
        if name:
            yield plan.hosts[name]
