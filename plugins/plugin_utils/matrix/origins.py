"""Where a matrix's guest came from, so that the plan can check it against the rest of the inventory.

Ansible merges hosts of one name, and reads files in an order of its own. So a clash can only be seen after it has read
them all, and each guest carries its origin until then.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from ..common.errors import LabError
from ..config.error_list import SeveralErrors
from ..plan.inventory.hosts import HYPERVISOR_GROUPS, TARGET_GROUPS
from .expansion import MatrixGuest

# The variable of a guest that holds its MatrixOrigin, as a mapping.
ORIGIN = "__layercost_matrix_origin"
# The variables that a guest's name stands for in a report.
IDENTITY = ("guest_host", "guest_hypervisor", "guest_os")


@dataclass(frozen=True)
class MatrixOrigin:
    """The file and the pair that made a guest, and the values that they gave to the variables of IDENTITY."""

    file: str
    pair: str
    identity: Mapping[str, str]

    @classmethod
    def of(cls, guest: MatrixGuest, file: str) -> MatrixOrigin:
        return cls(file, guest.pair, {name: guest.variables[name] for name in IDENTITY if name in guest.variables})

    def check_no_clash(
        self, guest: str, listed_in: Collection[str], own_variables: Collection[str], variables: Mapping[str, Any]
    ) -> None:
        """Fail if the rest of the inventory has a host of the guest's name, or changes what that name stands for.

        `listed_in` are the groups that name the host itself, and `own_variables` the names of those set beside its name
        in an inventory file. `variables` are all that it has in the end. Further groups and variables are no clash.
        """
        for group in (*TARGET_GROUPS, *HYPERVISOR_GROUPS):
            if group in listed_in:
                self.refuse(guest, f"another inventory file lists a host of that name in {group}")
        if "ansible_host" in own_variables:
            self.refuse(guest, "another inventory file has a host of that name, with an ansible_host")
        for name, value in self.identity.items():
            if variables.get(name) != value:
                self.refuse(guest, f"its {name} is {value} here, and is set to another value elsewhere")

    def refuse(self, guest: str, cause: str) -> None:
        """Raise LabError for a clash between the guest and the rest of the inventory."""
        raise LabError(
            f"{self.file}: it makes the guest {guest}, but {cause}. Remove that, or add {self.pair} to `exclude`."
        )


def with_remedy(error: LabError, origins: Mapping[str, MatrixOrigin]) -> LabError:
    """Return the planner's error. If it is about a matrix's guest, it then says where to change that guest."""
    if isinstance(error, SeveralErrors):
        return SeveralErrors([str(with_remedy(LabError(message), origins)) for message in error.messages])
    found = re.match(r"inventory host ([^\s,:]+)(?:, (\w+))?", str(error))
    if not found or found[1] not in origins:
        return error
    origin = origins[found[1]]
    if found[2] == "guest_address":
        remedy = "Its address comes from `addresses` there."
    elif found[2] in ("guest_host", "guest_hypervisor"):
        remedy = f"That is the `{found[2].removeprefix('guest_')}` of its entry in `hypervisors` there."
    else:
        remedy = f"Set its variables under `vars` there, or add {origin.pair} to `exclude`."
    return LabError(f"{error} The guest is made by {origin.file}. {remedy}")
