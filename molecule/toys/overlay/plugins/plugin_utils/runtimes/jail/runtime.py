"""One process of a trial in a jail."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...common.names import BUSYBOX, TOOLBOX_DIR
from ...model.flags import Flag, FlagType
from ...model.plan import Host
from ...remote.script import call
from ..base import Observation, StackMismatchError
from ..native.runtime import Native

TOY_JAIL = FlagType("toy_jail", "The stack is a toy.")


def jail_dir(host: Host) -> str:
    return f"{host.state_dir}/layercost-jail"


class Jail(Native):
    def command(self) -> str:
        toolbox = self.spec.environment["toolboxes"][self.spec.toolbox]["name"]
        busybox = f"{self.spec.host.state_dir}/{TOOLBOX_DIR}/{toolbox}{BUSYBOX}"
        note_use = call("touch", f"{jail_dir(self.spec.host)}/used")
        enter = call("exec", busybox, "unshare", "-p", "-f", busybox, "sh", "-c", super().command())
        return f"{note_use} && {enter}"

    def first_calls(self) -> list[str]:
        return ['echo "@seen pid $$" >&2']

    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        if observation.values.get("pid") != "1":
            raise StackMismatchError("first process's id", 1, observation.values.get("pid"))
        return super().verify(observation, facts) | {"pid": 1}

    def flags(self, observation: Observation) -> Iterator[Flag]:
        yield TOY_JAIL.about(self.spec.stack.name, "A jail is no real container.")
