"""What every trial of one worker shares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..model import flags
from ..model.plan import Plan
from ..model.run_directory import RunDirectory
from ..plan.needs import needs_by_host
from ..providers.boots import environment_key, plan_during
from ..remote.steps import Steps
from .leases import LeaseOwner, LeaseWaiter, leasing, reserved


@dataclass(frozen=True)
class Context:
    run: RunDirectory
    manifest: dict[str, Any]
    lease_wait: float
    show: Callable[[str], None]
    # A host's variable, as text. The meters' credentials come this way.
    variable: Callable[[str, str], str] = lambda host, name: ""
    # By machine, how many trials in a row found it busy.
    busy_streaks: Counter[str] = field(default_factory=Counter)
    # For the runtimes' hooks: by host, how many attempts in a row had a process that did not start there.
    failed_starts: Counter[str] = field(default_factory=Counter)
    # By target and data set, why loading it failed so far.
    load_failures: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    @cached_property
    def whole_plan(self) -> Plan:
        return Plan.from_json(self.manifest["plan"])

    @cached_property
    def plan(self) -> Plan:
        """What runs in the machines' present stages."""
        return plan_during(self.whole_plan, self.manifest.get("stages", {}))

    def environment(self, host: str) -> dict[str, Any]:
        environment: dict[str, Any] = self.manifest["environments"][environment_key(self.plan.hosts[host])]
        return environment

    def owner(self, machine: str, attempt: str) -> LeaseOwner:
        return LeaseOwner.of_this_process(self.manifest["id"], self.manifest["created"], machine, attempt)

    def leasing(self, name: str, work: Steps[None]) -> Steps[None]:
        """Do work that is no trial, with a host's machine to ourselves."""
        host = self.plan.hosts[name]
        with reserved(self.run, [host.machine]):
            yield from leasing(host, self.owner(host.machine, "care"), LeaseWaiter(self.lease_wait, self.show), work)

    @cached_property
    def drops_caches(self) -> bool:
        """For every stack of the run or for none, since any two of them may be compared."""
        needs = needs_by_host(self.plan)
        hosts = (host for host in self.manifest["ready_hosts"] if needs[host].drops_caches)
        was_refused = any(flag["flag"] == flags.CACHES_NOT_DROPPED.name for flag in self.manifest["flags"])
        is_later_stage = self.manifest.get("has_dropped_caches") is not None
        return all(self.environment(host)["may_drop_caches"] for host in hosts) and not (was_refused and is_later_stage)
