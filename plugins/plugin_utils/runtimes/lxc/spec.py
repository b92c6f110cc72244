"""The runtime `lxc`, for the planner and the engine."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

from ...common.names import WORK_DIR
from ...model.manifest import Environment
from ...model.needs import HostNeeds
from ...model.plan import Host, Stack, Workload
from ...remote.steps import Command
from .. import mechanisms
from ..base import ProcessSpec
from ..daemonless.specs import AssembledSpec
from . import FUNCTIONS
from .runtime import Lxc


class LxcSpec(AssembledSpec):
    """Plans and observes the stacks that have `runtime: lxc`."""

    name = "lxc"
    title = "LXC"
    role = "runtime_lxc"
    fields = ("storage", "network", "limits")
    variants: ClassVar = {"storage": ("layer", "bind", "tmpfs"), "network": ("nat", "host", "macvlan")}
    start_seconds = 0.2
    helper_programs = ("lxc-",)

    def programs_for(self, stack: Stack) -> list[str]:
        return ["lxc-start", *super().programs_for(stack)]

    def debian_packages(self, needs: HostNeeds) -> list[str]:
        # Debian's kernel has AppArmor on, and LXC then starts no container without its profile.
        return [*super().debian_packages(needs), "apparmor"]

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not self.needs_in(needs):
            return []
        return [*super().observe(host, needs), Command(host.name, "say_lxc_version", libraries=(FUNCTIONS,))]

    def remove_leftovers(self, host: Host) -> list[Command]:
        locks = Command(host.name, "remove_lxc_locks", [f"{host.data_dir}/{WORK_DIR}"], (FUNCTIONS,))
        return [*super().remove_leftovers(host), locks]

    def removals(
        self, stack: Stack, workload: Workload, observed: Mapping[str, Any], environment: Environment
    ) -> mechanisms.Removals:
        yield from mechanisms.confinement_removals(stack, observed)
        yield from mechanisms.cgroup_removals(stack, workload)
        yield from mechanisms.nat_removals(stack)
        yield from mechanisms.layer_removals(stack, observed)

    def process(self, spec: ProcessSpec) -> Lxc:
        return Lxc(spec)


SPEC = LxcSpec()
