"""Which stack each stack is compared with."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ..errors import suggestion
from .inventory import Inventory
from .model import Stack, Workload
from .place import Given
from .stacks import FIELD_KEYS, idle_fields, read_field

_UNCHANGED_ENGINE = {"storage_driver": None, "cpus": None, "memory": None, "engine_args": None}


@dataclass(frozen=True)
class Baselines:
    inventory: Inventory
    # Every stack of the plan, of whatever workload, by its name.
    named: Mapping[str, Stack]

    def choose(self, stack: Stack, workload: Workload, stacks: Iterable[Stack], override: Given | None) -> Stack:
        """Among the workload's stacks, in the experiment's order: a tie goes to the one listed first."""
        if override is None:
            peers = (other for other in stacks if self._distance(stack, other) == (False, False))
            return min(peers, key=self._layers)
        wanted = {key: value for key, value in self._fields(override).items() if key not in idle_fields(workload)}
        matches = [other for other in stacks if all(getattr(other, key) == value for key, value in wanted.items())]
        if "client" not in wanted:
            # A local client against a remote one would measure the wire, so that must be asked for by name.
            matches = [other for other in matches if other.client == stack.client]
        if not matches:
            override.refuse(
                f"no stack that runs '{workload.name}' fits this baseline for {stack.name}. "
                "Add one, or give `baseline` on the stacks that it is meant for."
            )
        return min(matches, key=lambda other: (self._distance(stack, other), self._layers(other)))

    def _distance(self, stack: Stack, other: Stack) -> tuple[bool, bool]:
        hosts = self.inventory.hosts
        return hosts[stack.target].machine != hosts[other.target].machine, stack.client != other.client

    def _layers(self, stack: Stack) -> int:
        return self.inventory.hosts[stack.target].is_guest + (stack.runtime != "native")

    def _fields(self, override: Given) -> dict[str, Any]:
        if isinstance(override.value, dict):
            wanted: dict[str, Any] = {}
            for key, given in override.fields(FIELD_KEYS).items():
                choices = read_field(key, given, self.inventory)
                if len(choices) > 1:
                    given.refuse("a baseline takes one value here.")
                wanted |= choices[0]
            return wanted
        name = override.text()
        if name not in self.named:
            override.refuse(f"the plan has no stack '{name}'. {suggestion(name, self.named)}")
        # A name leaves out the axes that its workload dropped, so it also fits the stacks of other workloads.
        stack = self.named[name]
        fields = asdict(stack) | {"client": stack.remote_client}
        return _UNCHANGED_ENGINE | {key: value for key, value in fields.items() if value is not None}
