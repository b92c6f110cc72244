"""Sizing the data disks of the guests that have no guest_disk_size."""

from __future__ import annotations

from dataclasses import replace

from ..model.plan import Plan
from .inventory.hosts import Inventory
from .needs import needs_by_host

# Sizes are multiples of this, so that similar experiments ask for the same one. A new size remakes the guest.
STEP = 8 << 30
# The factor that allows for the space which a filesystem keeps for itself.
ALLOWANCE = 1.1


def with_room_for_data(plan: Plan, inventory: Inventory) -> Plan:
    """Return the plan with larger data disks where the default size is too small for the workloads.

    All such guests of one machine get the same size, or they could not be compared.
    """
    open_sized = [host for host in plan.hosts.values() if host.guest and not inventory.has_disk_size(host.name)]
    if not open_sized:
        return plan
    needs = needs_by_host(plan)
    sizes: dict[str, int] = {}
    for host in open_sized:
        needed = -(-round(needs[host.name].disk * ALLOWANCE) // STEP) * STEP
        sizes[host.machine] = max(sizes.get(host.machine, 0), host.guest_or_fail.disk_size, needed)
    grown = {
        host.name: replace(host, guest=replace(host.guest_or_fail, disk_size=sizes[host.machine]))
        for host in open_sized
    }
    return replace(plan, hosts=plan.hosts | grown)
