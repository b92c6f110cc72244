"""What a matrix file says, checked."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ..config.value import ConfigValue
from ..plan.inventory.guests import systems
from ..providers import provider_specs
from .addresses import SUBNET, AddressRange, read_range
from .variables import read_guest_variables

KEYS = ("plugin", "hypervisors", "systems", "vars", "copies", "exclude", "addresses", "addresses_per_hypervisor")
HYPERVISOR_KEYS = ("host", "hypervisor", "addresses", "vars")
SYSTEM_KEYS = ("os", "copies", "vars")
DEFAULT_BLOCK_SIZE = 16
MOST_COPIES = 256


@dataclass(frozen=True)
class HypervisorEntry:
    """An entry of `hypervisors`."""

    name: str
    host: str
    # None leaves the choice to the planner, which takes the only one that the host has.
    provider: str | None
    # None stands for its host's subnet.
    addresses: AddressRange | None
    # Whether `addresses` is the entry's own, and not the matrix's.
    has_own_addresses: bool
    variables: dict[str, Any]
    setting: ConfigValue


@dataclass(frozen=True)
class SystemEntry:
    """An entry of `systems`."""

    name: str
    system: str
    copies: int
    variables: dict[str, Any]
    setting: ConfigValue


@dataclass(frozen=True)
class MatrixDefinition:
    """A matrix file. `excluded` has the names of the pairs to leave out."""

    hypervisors: list[HypervisorEntry]
    systems: list[SystemEntry]
    variables: dict[str, Any]
    excluded: Collection[str]
    block_size: int
    setting: ConfigValue


def pair_name(hypervisor: HypervisorEntry, system: SystemEntry) -> str:
    """Return the name of a pair, which is also that of its first guest."""
    return f"{hypervisor.name}-{system.name}"


def read_definition(document: ConfigValue) -> MatrixDefinition:
    """Return what a matrix file says. Raises LabError at its first mistake."""
    defaults = {"copies": 1, "exclude": [], "addresses": SUBNET, "addresses_per_hypervisor": DEFAULT_BLOCK_SIZE}
    fields = {key: document.child(key, value) for key, value in defaults.items()}
    fields |= document.fields(KEYS, required=("hypervisors", "systems"))
    addresses = read_range(fields["addresses"])
    copies = fields["copies"].integer(1, MOST_COPIES)
    hypervisors = [_hypervisor(name, entry, addresses) for name, entry in _entries(fields["hypervisors"]).items()]
    guest_systems = [_system(name, entry, copies) for name, entry in _entries(fields["systems"]).items()]
    document.check_combinations(len(hypervisors) * sum(system.copies for system in guest_systems), "guests")
    pairs = dict.fromkeys(pair_name(hypervisor, system) for hypervisor in hypervisors for system in guest_systems)
    exclusions = [] if fields["exclude"].value in (None, []) else fields["exclude"].each()
    excluded = {item.one_of(pairs, "pair") for item in exclusions}
    if excluded == pairs.keys():
        fields["exclude"].fail("this leaves no guest.")
    block_size = fields["addresses_per_hypervisor"].integer(least=1, most=1 << 16)
    variables = read_guest_variables(fields.get("vars"))
    return MatrixDefinition(hypervisors, guest_systems, variables, excluded, block_size, document)


def _entries(setting: ConfigValue) -> dict[str, ConfigValue]:
    """Return the entries of a mapping by their names. A name that stands alone, or in a list, has an empty entry."""
    if setting.value in (None, {}):
        setting.fail("name at least one.")
    if isinstance(setting.value, dict):
        named = [(setting.child(str(key), key), value) for key, value in setting.value.items()]
    else:
        named = [(item, None) for item in setting.each()]
    entries: dict[str, ConfigValue] = {}
    for key, value in named:
        name = _name(key)
        if name in entries:
            key.fail(f"'{name}' is given twice. For several guests of one system, set `copies`.")
        entries[name] = ConfigValue({} if value is None else value, key.source, key.path, key.lines)
    return entries


def _name(setting: ConfigValue) -> str:
    if isinstance(setting.value, dict):
        setting.fail("a list holds only names. To give settings, write `NAME: {...}` for each entry, with no dashes.")
    if "," in setting.text():
        setting.fail(f"write a list in brackets: [{setting.value}].")
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", setting.text()):
        setting.fail("this becomes part of its guests' names, so use only letters, digits, '.', '-' and '_'.")
    return setting.text()


def _hypervisor(name: str, entry: ConfigValue, shared_addresses: AddressRange | None) -> HypervisorEntry:
    fields = _fields(entry, HYPERVISOR_KEYS, required=("host",))
    provider = name if name in provider_specs() else None
    if "hypervisor" in fields:
        provider = _unless_misleading(name, fields["hypervisor"], provider_specs(), "hypervisor")
    is_own = "addresses" in fields
    addresses = read_range(fields["addresses"]) if is_own else shared_addresses
    variables = read_guest_variables(fields.get("vars"))
    return HypervisorEntry(name, fields["host"].text(), provider, addresses, is_own, variables, entry)


def _system(name: str, entry: ConfigValue, default_copies: int) -> SystemEntry:
    fields = _fields(entry, SYSTEM_KEYS)
    own_name = ConfigValue(name, entry.source, entry.path, entry.lines)
    system = _unless_misleading(name, fields.get("os", own_name), systems(), "guest system")
    copies = fields["copies"].integer(1, MOST_COPIES) if "copies" in fields else default_copies
    return SystemEntry(name, system, copies, read_guest_variables(fields.get("vars")), entry)


def _fields(entry: ConfigValue, keys: Collection[str], required: Collection[str] = ()) -> dict[str, ConfigValue]:
    """Return an entry's settings by key. A guest's variable among them gets an error that says where it belongs."""
    for key, setting in entry.fields().items():
        if key.startswith("guest_"):
            short = key.removeprefix("guest_")
            setting.fail(f"write this as `{short}`." if short in keys else f"write this as vars: {{{key}: ...}}.")
    return entry.fields(keys, required)


def _unless_misleading(name: str, setting: ConfigValue, valid: Collection[str], what: str) -> str:
    """Return an entry's hypervisor or system. Fails if the entry has the name of another, as reports would then."""
    value = setting.one_of(valid, what)
    if name in valid and name != value:
        setting.fail(f"guests with '{name}' in their names would have the {what} {value}. Rename the entry.")
    return value
