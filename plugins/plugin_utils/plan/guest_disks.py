"""The data disks of guests whose size the inventory leaves open."""

from __future__ import annotations

from dataclasses import replace

from ..model.plan import Plan
from .inventory.hosts import Inventory
from .needs import needs_by_host

# So that similar experiments ask for the same size, since another one remakes the guest.
STEP = 8 << 30
# What a filesystem keeps for itself.
ALLOWANCE = 1.1


def with_room_for_data(plan: Plan, inventory: Inventory) -> Plan:
    """Those of one machine grow alike where the default is too small, or they would not compare."""
    open_sized = [host for host in plan.hosts.values() if host.guest and not inventory.has_disk_size(host.name)]
    needs, sizes = needs_by_host(plan) if open_sized else {}, dict[str, int]()
    for host in open_sized:
        needed = -(-round(needs[host.name].disk * ALLOWANCE) // STEP) * STEP
        sizes[host.machine] = max(sizes.get(host.machine, 0), host.guest_or_fail.disk_size, needed)
    grown = {
        host.name: replace(host, guest=replace(host.guest_or_fail, disk_size=sizes[host.machine]))
        for host in open_sized
    }
    return replace(plan, hosts=plan.hosts | grown)
