"""The guests of a matrix, with their names, groups and addresses.

Each hypervisor has a block of addresses, in which the systems follow each other in the file's order. A pair that is
left out keeps its place. So a guest's address depends on nothing that comes after it in the file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..config.variables import SUBNET_POSITION
from .definition import HypervisorEntry, MatrixDefinition, SystemEntry, pair_name

# The group of all guests of all matrices. It is a child of lab_guests, and the parent of the groups of the entries.
GROUP = "lab_matrix"


@dataclass(frozen=True)
class MatrixGuest:
    """An inventory host that a matrix makes. `pair` is the name by which `exclude` leaves it out."""

    name: str
    pair: str
    groups: tuple[str, ...]
    variables: dict[str, Any]


def expand(matrix: MatrixDefinition) -> list[MatrixGuest]:
    """Return a matrix's guests, hypervisor by hypervisor. Raises LabError if one gets no name or address of its own."""
    _check_groups_differ(matrix)
    guests: dict[str, MatrixGuest] = {}
    for hypervisor in matrix.hypervisors:
        members = list(_members(matrix, hypervisor))
        start = _block_start(matrix, hypervisor)
        if members:
            last_name, __, last_offset = members[-1]
            _check_room(matrix, hypervisor, start, last_offset, last_name)
        for name, system, offset in members:
            if name in guests:
                system.setting.fail(f"two guests would be called {name}. Rename a hypervisor or a system.")
            variables = _variables(matrix, hypervisor, system, start + offset)
            _check_address(name, variables, hypervisor)
            groups = (_group(hypervisor), _group(system))
            guests[name] = MatrixGuest(name, pair_name(hypervisor, system), groups, variables)
    return list(guests.values())


def _members(matrix: MatrixDefinition, hypervisor: HypervisorEntry) -> Iterator[tuple[str, SystemEntry, int]]:
    """Yield the name and the system of each guest of a hypervisor, and its position in that hypervisor's block."""
    places = [(system, copy) for system in matrix.systems for copy in range(1, system.copies + 1)]
    for offset, (system, copy) in enumerate(places):
        pair = pair_name(hypervisor, system)
        if pair not in matrix.excluded:
            # The first copy has no number, so that it keeps its name when more are asked for.
            yield pair if copy == 1 else f"{pair}-{copy}", system, offset


def _block_start(matrix: MatrixDefinition, hypervisor: HypervisorEntry) -> int:
    """Return the position of a hypervisor's first address, in its range or in its host's subnet."""
    if hypervisor.addresses and hypervisor.has_own_addresses:
        return 0
    earlier = matrix.hypervisors[: matrix.hypervisors.index(hypervisor)]
    if not hypervisor.addresses:
        # Each host has subnets of its own.
        earlier = [other for other in earlier if other.host == hypervisor.host]
    return len(earlier) * matrix.block_size


def _check_room(matrix: MatrixDefinition, hypervisor: HypervisorEntry, start: int, offset: int, guest: str) -> None:
    """Fail if a hypervisor's last guest, at `offset` in its block, lies beyond that block or beyond the range."""
    if hypervisor.addresses and hypervisor.has_own_addresses:
        hypervisor.addresses.check_holds(offset, guest)
        return
    if offset >= matrix.block_size:
        hypervisor.setting.fail(
            f"its guests need {offset + 1} addresses, and addresses_per_hypervisor is {matrix.block_size}. "
            "Raise that, which gives new addresses to the guests of all hypervisors but the first."
        )
    if hypervisor.addresses:
        hint = f"Or lower addresses_per_hypervisor, which keeps {matrix.block_size} for each." if start else ""
        hypervisor.addresses.check_holds(start + offset, guest, hint)


def _variables(
    matrix: MatrixDefinition, hypervisor: HypervisorEntry, system: SystemEntry, position: int
) -> dict[str, Any]:
    """Return the variables of the guest at a position of its range or subnet."""
    variables = matrix.variables | hypervisor.variables | system.variables
    variables |= {"guest_host": hypervisor.host, "guest_os": system.system}
    if hypervisor.provider:
        variables["guest_hypervisor"] = hypervisor.provider
    if hypervisor.addresses:
        variables["guest_address"] = hypervisor.addresses.address(position)
    else:
        variables[SUBNET_POSITION] = position
    return variables


def _check_address(guest: str, variables: dict[str, Any], hypervisor: HypervisorEntry) -> None:
    """Refuse a guest that would take the address of its own gateway or name server."""
    if not hypervisor.addresses:
        return
    address = variables["guest_address"].partition("/")[0]
    for name in ("guest_gateway", "guest_dns"):
        value = variables.get(name)
        if address in (value if isinstance(value, list) else [value]):
            hypervisor.addresses.setting.fail(f"{guest} would get {address}, which is its {name}. Move the range.")


def _group(entry: HypervisorEntry | SystemEntry) -> str:
    """Return the group of an entry's guests. Ansible allows no '.' or '-' in a group's name."""
    return "matrix_" + re.sub(r"[.-]", "_", entry.name)


def _check_groups_differ(matrix: MatrixDefinition) -> None:
    entries: list[HypervisorEntry | SystemEntry] = [*matrix.hypervisors, *matrix.systems]
    owners: dict[str, HypervisorEntry | SystemEntry] = {}
    for entry in entries:
        owner = owners.setdefault(_group(entry), entry)
        if owner is not entry:
            entry.setting.fail(f"this and {owner.setting.place} would share the group {_group(entry)}. Rename one.")
