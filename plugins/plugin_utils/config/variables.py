"""Which variables the planner reads, and the checks for variables that it would silently ignore."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any

import yaml

from ..common.errors import LabError
from .document import ROLES
from .error_list import ErrorList
from .spelling import Families, intended_variable

PREFIX = "layercost_"
HOST_DEFAULTS: dict[str, Any] = {
    "layercost_allow_disruption": False,
    "layercost_data_dir": "/var/lib/layercost",
    "layercost_docker_host": "unix:///var/run/docker.sock",
    "layercost_lease_dir": "/run/layercost",
    "layercost_state_dir": "/var/lib/layercost",
}
HOST_VARIABLES = (
    *HOST_DEFAULTS,
    "layercost_allow_reboot",
    "layercost_lab_address",
    "layercost_machine",
    "layercost_macvlan_address",
    "layercost_macvlan_gateway",
    "layercost_macvlan_parent",
    "layercost_memory_reserve",
    "layercost_netns",
    "layercost_switch",
)
RUN_VARIABLES = (
    "layercost_benchmark_paths",
    "layercost_experiment",
    "layercost_results_dir",
    "layercost_resume",
    "layercost_rounds",
    "layercost_scale",
    "layercost_seed",
)
_READ_BY_ROLES = (
    "layercost_after",
    "layercost_baseline",
    "layercost_before",
    "layercost_budgets",
    "layercost_details",
    "layercost_ended_run",
    "layercost_lease_wait",
    "layercost_run",
    "layercost_runs",
    "layercost_samples",
    "layercost_ssh_dir",
    "layercost_stack",
)
KNOWN_VARIABLES = (*HOST_VARIABLES, *RUN_VARIABLES, *_READ_BY_ROLES)
# No argument spec has these passwords, nor those of the providers, since checking a spec would decrypt them.
PASSWORDS = ("monitor_bmc_password", "monitor_meter_password")
# Variables of the role `compare` that are easy to give the prefix layercost_ by mistake. They would then be ignored,
# and a comparison would be too lenient.
_WITH_ANOTHER_PREFIX = ("compare_gate_raw", "compare_metrics", "compare_strict", "compare_threshold_pct")
# Set by a matrix on a guest without an address: which of the guests' addresses in its host's subnet it gets, from 0.
SUBNET_POSITION = "__layercost_subnet_position"
_CONNECTION = ("ansible_connection", "ansible_host", "ansible_port")
# Roles whose variables belong in the inventory.
ROLES_OF_HOSTS = ("guest", *sorted(path.name for path in ROLES.glob("host_*")), "kubernetes", "monitor")


@cache
def role_defaults(role: str) -> dict[str, Any]:
    """Return the variables in defaults/main.yml of one of the collection's roles."""
    defaults: dict[str, Any] = yaml.safe_load((ROLES / role / "defaults/main.yml").read_text())
    return defaults


@cache
def _families() -> Families:
    """Return the variables that belong in the inventory, by their prefix."""
    return {PREFIX: KNOWN_VARIABLES} | {f"{role}_": role_defaults(role) for role in ROLES_OF_HOSTS}


def is_read(variable: str) -> bool:
    """Whether the planner looks at a host's variable. The others are never templated, since they may be undefined."""
    if variable.endswith("_password"):
        return False
    if (
        variable in HOST_VARIABLES
        or variable in (*_CONNECTION, SUBNET_POSITION)
        or any(variable in role_defaults(role) for role in ROLES_OF_HOSTS)
    ):
        return True
    return _intended(variable, _families()) is not None


def intended_name(word: str, prefix: str, valid: Collection[str]) -> str | None:
    """Return the name in `valid` of which a word is a misspelling.

    Returns None for a valid name, and for one that is different enough to be the user's own, such as lab_rack2.
    """
    if word in valid or not word.startswith(prefix):
        return None
    endings = [name.removeprefix(prefix) for name in valid]
    nearest = difflib.get_close_matches(word.removeprefix(prefix).lower(), endings, n=1, cutoff=0.75)
    return prefix + nearest[0] if nearest else None


def check_spelling(names: Iterable[str], source: str, families: Families | None = None) -> None:
    """Refuse each name that is nearly one of those in `families`, which by default are the inventory's variables."""
    errors = ErrorList()
    for name in names:
        if intended := _intended(name, families or _families()):
            errors.add(f"{source}: unknown variable '{name}'. Did you mean '{intended}'?")
    errors.raise_if_any()


def _intended(name: str, families: Families) -> str | None:
    """Return the variable of which a name is a misspelling, or None."""
    if _is_result(name):
        return None
    intended = intended_variable(name, families)
    if not intended and name.startswith(PREFIX) and name not in KNOWN_VARIABLES:
        as_setting = "compare_" + name.removeprefix(PREFIX)
        if as_setting in _WITH_ANOTHER_PREFIX:
            return as_setting
        return intended_variable(as_setting, {"compare_": _WITH_ANOTHER_PREFIX})
    return intended


def _is_result(name: str) -> bool:
    """Whether a name is like those under which the roles, or the user's own tasks, keep what they found."""
    if name.startswith("bench_") and name.endswith("_samples"):
        return True
    return name.endswith("_result") and not name.startswith(PREFIX)


def unknown(names: Iterable[str], families: Families) -> list[str]:
    """Return the names that nothing reads, although they have the collection's prefix or a benchmark's."""
    prefixes = (PREFIX, *(prefix for prefix in families if prefix.startswith("bench_")))
    known = {name for family in families.values() for name in family}
    return [name for name in names if name.startswith(prefixes) and name not in known and not _is_result(name)]


def check_run_wide(
    host: str, host_values: Mapping[str, Any], controller: Mapping[str, Any], names: Iterable[str]
) -> None:
    """Refuse a host that has a value of its own for one of `names`, the variables that are about the whole run.

    Only the controller's value of such a variable counts, so the host's would have no effect.
    """
    for name in names:
        if name not in host_values:
            continue
        is_same = name in controller and (
            host_values[name] is controller[name] or host_values[name] == controller[name]
        )
        if not is_same:
            raise LabError(f"inventory host {host}, {name}: this is about the whole run. Set it for `all`, or with -e.")
