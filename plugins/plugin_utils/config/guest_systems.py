"""Reads the guest systems that the roles guest_* describe."""

from __future__ import annotations

from functools import cache
from typing import Any

import yaml

from .document import ROLES


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Return the entry of each guest system in the roles' meta/systems.yml, by its name, with its `role` added."""
    return {
        name: entry | {"role": path.parents[1].name}
        for path in sorted(ROLES.glob("guest_*/meta/systems.yml"))
        for name, entry in yaml.safe_load(path.read_text()).items()
    }
