"""The runtime `gvisor`, for the planner and the engine."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ...config.value import ConfigValue
from ...model.explanation import Mechanism
from ...model.flags import OLD_RUNTIME, Flag
from ...model.manifest import Environment
from ...model.needs import HostNeeds
from ...model.plan import PASSTHROUGH, Host, Stack, Workload
from ...remote.steps import Command
from .. import mechanisms
from ..base import ProcessSpec
from ..daemonless.specs import AssembledSpec
from . import FUNCTIONS
from .runtime import NETSTACK, Gvisor

NETWORK_STACK = Mechanism(
    "network_stack", "gVisor's own network stack", "The network_mode passthrough", weakens_isolation=True
)


class GvisorSpec(AssembledSpec):
    """Plans and observes the stacks that have `runtime: gvisor`."""

    name = "gvisor"
    title = "gVisor"
    role = "runtime_gvisor"
    fields = ("storage", "network", "network_mode", "limits")
    variants: ClassVar = {
        "storage": ("layer", "bind", "tmpfs"),
        "network": ("nat", "host", "macvlan"),
        "network_mode": (NETSTACK, PASSTHROUGH),
    }
    start_seconds = 0.7
    # Its kernel waits for system calls on another CPU. Confined to one, each call takes several times as long.
    works_beside_process = True
    helper_programs = ("runsc",)

    def completed(self, stack: Stack, entry: ConfigValue) -> Stack:
        if stack.network != "host":
            return super().completed(stack, entry)
        if stack.network_mode == NETSTACK:
            entry.fail(f"with network: host, the runtime gvisor has no network_mode {NETSTACK}, only {PASSTHROUGH}.")
        return super().completed(replace(stack, network_mode=PASSTHROUGH), entry)

    def removals(
        self, stack: Stack, workload: Workload, observed: Mapping[str, Any], environment: Environment
    ) -> mechanisms.Removals:
        yield from mechanisms.limit_removals(stack)
        # Host networking would take the network stack away too, so NAT is tried only where that is gone already.
        if stack.network_mode == NETSTACK:
            yield NETWORK_STACK, replace(stack, network_mode=PASSTHROUGH)
        else:
            yield from mechanisms.nat_removals(stack)
        # The layer is the host's overlay, which the sandbox cannot observe.
        if stack.storage == "layer":
            yield mechanisms.UNION_FILESYSTEM, replace(stack, storage="bind")

    def programs_for(self, stack: Stack) -> list[str]:
        return ["runsc", *super().programs_for(stack)]

    def observe(self, host: Host, needs: HostNeeds) -> list[Command]:
        if not self.needs_in(needs):
            return []
        return [*super().observe(host, needs), Command(host.name, "observe_runsc", libraries=(FUNCTIONS,))]

    def host_flags(self, host: Host, needs: HostNeeds, environment: Environment) -> Iterator[Flag]:
        observed = environment.get("runtime.gvisor", {})
        if observed.get("platform") == "ptrace":
            cause = f"runsc {observed['version']} on {host.name} catches system calls with ptrace."
            yield OLD_RUNTIME.about(host.name, f"{cause} A current release costs far less: install one, and run again.")

    def process(self, spec: ProcessSpec) -> Gvisor:
        return Gvisor(spec)


SPEC = GvisorSpec()
