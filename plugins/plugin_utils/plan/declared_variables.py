"""The variables that the collection's roles, and the user's own benchmark roles, declare in their argument specs."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import yaml

from ..common.errors import LabError
from ..config.document import ROLES
from ..config.spelling import Families
from ..config.variables import KNOWN_VARIABLES, PASSWORDS, PREFIX
from ..providers import provider_specs
from .experiment.benchmarks import catalogue

# Every playbook reads all the argument specs, and PyYAML's loader in C is much faster where it is installed.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def declared_variables(benchmark_paths: Iterable[Path] = ()) -> Families:
    """Return every variable that a user can set, by its prefix."""
    families = {PREFIX: list(KNOWN_VARIABLES)}
    for path in sorted(ROLES.glob("*/meta/argument_specs.yml")):
        families[f"{path.parents[1].name}_"] = role_variables(path.parents[1].name)
    for benchmark in catalogue(benchmark_paths).values():
        if benchmark.role.parent != ROLES:
            # The plan reports a broken role of the user's. It must not stop a report or a teardown.
            with suppress(LabError):
                families[f"{benchmark.role.name}_"] = benchmark.variables
    return families


def role_variables(role: str) -> list[str]:
    """Return the variables of all entry points of one of the collection's roles."""
    specs = yaml.load((ROLES / role / "meta/argument_specs.yml").read_bytes(), _LOADER)["argument_specs"]
    options = dict.fromkeys(name for entry_point in specs.values() for name in entry_point.get("options") or ())
    passwords = [*PASSWORDS, *(name for spec in provider_specs().values() for name in spec.passwords)]
    return [*options, *(name for name in passwords if name.startswith(f"{role}_"))]
