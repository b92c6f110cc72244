"""The toy runtime `jail`, for the planner and the engine."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...model.needs import HostNeeds
from ...model.plan import Host
from ...remote.steps import Command
from ..base import ProcessSpec
from ..spec import RuntimeSpec
from .runtime import TOY_JAIL, Jail, jail_dir

LIBRARY = Path(__file__).with_name("jail.sh")


class JailSpec(RuntimeSpec):
    name = "jail"
    title = "Jail"
    role = "jail"
    start_seconds = 0.1
    flags = (TOY_JAIL,)

    def changes(self, host: Host, needs: HostNeeds) -> Iterator[str]:
        if self.name in needs.runtimes:
            yield f"Builds a jail in {jail_dir(host)}."

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        if self.name not in needs.runtimes:
            return []
        return [Command(host.name, "observe_jail", [jail_dir(host)], (LIBRARY,))]

    def process(self, spec: ProcessSpec) -> Jail:
        return Jail(spec)

    def reset(self, host: Host) -> list[Command]:
        return [Command(host.name, "forget_use", [jail_dir(host)], (LIBRARY,))]

    def remove_leftovers(self, host: Host) -> list[Command]:
        return self.reset(host)


SPEC = JailSpec()
