"""Finds the suites of tests, and reads from each one's suite.toml when it runs.

A suite is a Molecule scenario, or one file of tests in a directory of tests/ that has a suite.toml.
"""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

SETTINGS_FILE = "suite.toml"
# `make test` runs all tests of this group.
CI_GROUP = "ci"
# This scenario makes and removes the lab that the others share. It tests nothing.
LAB_SCENARIO = "default"
SETTING_TYPES = {"group": str, "has_quick_tests": bool, "needs_quiet_machine": bool, "also_converges": list}
# Even to converge this role takes a whole cloud, which needs too long to build and start.
TOO_SLOW_FOR_CI = ("host_openstack",)


class SuiteError(Exception):
    """A suite.toml is missing or wrong, or the user named a group that does not exist."""


@dataclass(frozen=True)
class Suite:
    """A scenario or a file of tests. molecule/README.md describes the fields that come from suite.toml."""

    # The name of the scenario, or the path of the file from the top of the checkout.
    name: str
    group: str
    is_scenario: bool = True
    uses_shared_lab: bool = False
    has_quick_tests: bool = False
    needs_quiet_machine: bool = False
    also_converges: tuple[str, ...] = ()

    @property
    def runs_in_ci(self) -> bool:
        """Whether `make test` runs some or all of the suite."""
        return self.group == CI_GROUP or self.has_quick_tests


def find_suites(checkout: Path) -> list[Suite]:
    """Returns every suite: first the files of tests, then the scenarios, each in the order of their names."""
    suites = []
    for path in sorted(checkout.glob(f"tests/*/{SETTINGS_FILE}")):
        settings = read_settings(path)
        for file in sorted(path.parent.glob("test_*.py")):
            suites.append(Suite(str(file.relative_to(checkout)), is_scenario=False, **settings))
    for path in sorted(checkout.glob("molecule/*/molecule.yml")):
        if path.parent.name == LAB_SCENARIO:
            continue
        uses_shared_lab = (yaml.safe_load(path.read_text()) or {}).get("shared_state", True)
        settings = read_settings(path.with_name(SETTINGS_FILE))
        suites.append(Suite(path.parent.name, uses_shared_lab=uses_shared_lab, **settings))
    return suites


def read_settings(path: Path) -> dict[str, Any]:
    """Returns the checked content of a suite.toml."""
    try:
        settings = tomllib.loads(path.read_text())
    except FileNotFoundError:
        raise SuiteError(f'{path} is missing. Write group = "NAME" into it; see molecule/README.md.') from None
    except tomllib.TOMLDecodeError as error:
        raise SuiteError(f"{path} is not valid TOML: {error}") from None
    for key, value in settings.items():
        if key not in SETTING_TYPES:
            raise SuiteError(f"{path} has the unknown key {key}. The keys are {', '.join(SETTING_TYPES)}.")
        if not isinstance(value, SETTING_TYPES[key]):
            raise SuiteError(f"In {path}, {key} must be a {SETTING_TYPES[key].__name__}.")
    if not settings.get("group"):
        raise SuiteError(f"{path} names no group.")
    return settings | {"also_converges": tuple(settings.get("also_converges", ()))}


def by_group(suites: list[Suite]) -> dict[str, list[Suite]]:
    """Returns the suites of each group, with the groups in the order of their names."""
    groups: dict[str, list[Suite]] = {}
    for suite in sorted(suites, key=lambda suite: suite.group):
        groups.setdefault(suite.group, []).append(suite)
    return groups


def select_groups(suites: list[Suite], names: list[str]) -> list[Suite]:
    """Returns the suites of the named groups, or of all groups if none is named."""
    groups = by_group(suites)
    selected = []
    for name in dict.fromkeys(names or groups):
        if name not in groups:
            raise SuiteError(f"There is no group {name}. The groups are {', '.join(groups)}.")
        selected += groups[name]
    return selected


def roles_left_out_of_ci(checkout: Path) -> list[str]:
    """Returns the roles for hosts and guests that no scenario of `make test` converges."""
    converged = set()
    for suite in find_suites(checkout):
        if suite.runs_in_ci:
            converged.update([suite.name, *suite.also_converges])
    converged.update(TOO_SLOW_FOR_CI)
    roles = [*checkout.glob("roles/host_*"), *checkout.glob("roles/guest"), *checkout.glob("roles/guest_*")]
    return sorted(role.name for role in roles if role.name not in converged)
