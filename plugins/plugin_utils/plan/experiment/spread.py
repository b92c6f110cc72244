"""A stack's `spread`: the sets of guests that its instances are distributed over."""

from __future__ import annotations

from typing import Any

from ...config.value import ConfigValue
from ...model.plan import LINUX
from ..inventory.hosts import Inventory

SPREAD_KEYS = ("over", "guests", "optional")


def read_spread(setting: ConfigValue, inventory: Inventory, left_out: list[str]) -> list[dict[str, Any]]:
    """Return each set of guests that a `spread` stands for, as the arguments `target` and `spread` of Stack.

    An optional set that has too few guests is left out, with a note in `left_out`.
    """
    fields = setting.fields(SPREAD_KEYS, required=("over",))
    is_optional = "optional" in fields and fields["optional"].boolean()
    # Guests of two stages never run together.
    by_stage: dict[tuple[str, str], list[str]] = {}
    for item in fields["over"].each():
        if is_optional and not inventory.has(item.text()):
            left_out.append(f"{item.place}: left out, since the inventory has no host in {item.text()}.")
            continue
        for name in inventory.select(item, inventory.targets, "target"):
            if not inventory.hosts[name].is_guest:
                item.fail(f"instances are spread over guests, and {name} is not in lab_guests.")
            guests = by_stage.setdefault((inventory.hosts[name].machine, inventory.hosts[name].stage), [])
            if name not in guests:
                guests.append(name)

    sets = []
    for (machine, stage), guests in by_stage.items():
        where = "" if stage == LINUX else f" in its stage {stage}"
        for item in fields.get("guests", setting.child("guests", len(guests))).each():
            count = item.integer(least=1)
            cause = f"it asks for {count} guests, and the machine {machine} has {len(guests)}{where}."
            if count <= len(guests):
                sets.append({"target": guests[0], "spread": tuple(guests[:count]) if count > 1 else ()})
            elif is_optional:
                left_out.append(f"{item.place}: left out, since {cause}")
            else:
                item.fail(cause)
    return sets
