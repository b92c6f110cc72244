"""The state that all trials of one Ansible worker process share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..model.needs import HostNeeds
from ..model.plan import Plan
from ..model.run_directory import RunDirectory
from ..plan.needs import needs_by_host
from ..providers.boots import environment_key, plan_in_stages
from ..remote.steps import Steps
from .leases import LeaseOwner, LeaseWaiter, leasing, reserved


@dataclass(frozen=True)
class Context:
    """A run as one worker process sees it, and what that worker remembers from one trial to the next."""

    run: RunDirectory
    # The content of run.json when the worker began.
    manifest: dict[str, Any]
    # How many seconds to wait for a machine that another run has leased.
    lease_wait: float
    # Shows a line to the user.
    show: Callable[[str], None]
    # Takes the names of a host and of a variable, and returns its value as text. The power meters' credentials are read
    # with this.
    variable: Callable[[str, str], str] = lambda host, name: ""
    # For each machine, how many trials in a row found it busy.
    busy_streaks: Counter[str] = field(default_factory=Counter)
    # For the runtimes' hooks: by host, how many attempts in a row had a process that did not start there.
    failed_starts: Counter[str] = field(default_factory=Counter)
    # Maps a target and a data set to the cause of each failure to load it so far.
    load_failures: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    @cached_property
    def whole_plan(self) -> Plan:
        """The run's plan, with all of its stages."""
        return Plan.from_json(self.manifest["plan"])

    @cached_property
    def plan(self) -> Plan:
        """The part of the plan that runs in the machines' present stages."""
        return plan_in_stages(self.whole_plan, self.manifest.get("stages", {}))

    @cached_property
    def needs(self) -> dict[str, HostNeeds]:
        """What `plan` needs of each host."""
        return needs_by_host(self.plan)

    def environment(self, host: str) -> dict[str, Any]:
        """Return what was observed of a host before the first trial of its present stage."""
        environment: dict[str, Any] = self.manifest["environments"][environment_key(self.plan.hosts[host])]
        return environment

    def owner(self, machine: str, attempt: str) -> LeaseOwner:
        """Return the identity under which this worker leases a machine for one attempt."""
        return LeaseOwner.of_this_process(self.manifest["id"], self.manifest["created"], machine, attempt)

    def leasing(self, name: str, work: Steps[None]) -> Steps[None]:
        """Do work that is not a trial, such as a reset, while holding the lease of the named host's machine."""
        host = self.plan.hosts[name]
        with reserved(self.run, [host.machine]):
            yield from leasing(host, self.owner(host.machine, "care"), LeaseWaiter(self.lease_wait, self.show), work)

    @property
    def drops_caches(self) -> bool:
        """Whether disk trials drop the whole page cache. All stacks do or none, since any two may be compared."""
        return not self.manifest.get("keeps_caches")
