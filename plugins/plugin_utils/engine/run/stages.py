"""Chooses the stage that each machine runs next, with the fewest reboots.

A stage is the trials that a machine can run without a reboot, and a boot is the system that it needs for them. See
providers/boots.py and docs/stages.md.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...common.errors import LabError
from ...model import flags
from ...model.flags import Flag
from ...model.plan import LINUX, LINUX_AFTER, Host, Plan
from ...model.round_counts import RoundCounts
from ...model.run_directory import RunDirectory
from ...model.tries import tries_by_group
from ...providers.boots import boot_of, boots_by_stage, possible_boots, stages_of, switchable_provider

# Maps a host to what the action boot_info returned: its `boot`, or None and the `cause` if it was unreachable.
Answers = Mapping[str, Mapping[str, Any]]
# Maps a machine to the stage that it runs now, or to None if it runs nothing.
Stages = dict[str, str | None]


def hosts_to_ask(plan: Plan) -> list[Host]:
    """Return the hosts that must be asked what they have booted: those of machines that can boot several systems."""
    lease_hosts = [
        host for host in plan.hosts.values() if host.lease_host == host.name and host.machine in plan.machines
    ]
    boots: dict[str, set[str]] = {}
    for host in lease_hosts:
        boots.setdefault(host.machine, set()).update(possible_boots(host))
    return [host for host in lease_hosts if len(boots[host.machine]) > 1]


def unfinished_stages(plan: Plan, run: RunDirectory | None, is_starting: bool) -> set[tuple[str, str]]:
    """Return the machine and the stage of each stage that has trials left to run.

    A resume gives failed trials another chance, but only one. `is_starting` says that the playbook has run none yet.
    """
    trials_left: dict[tuple[str, str], int] = {}
    counts = RoundCounts(run.manifest()) if run else None
    for series in plan.series:
        rounds = counts.of(series.machine, series.stage, series.workload) if counts else plan.rounds
        trials_left[series.machine, series.stage] = trials_left.get((series.machine, series.stage), 0) + rounds
    if run:
        resumes = None if is_starting else run.manifest()["resumes"]
        best = (entry for tries in tries_by_group(run.journal).values() for entry in tries.best_entries())
        for entry in best:
            if entry["status"] == "ok" or entry["resumes"] == resumes:
                trials_left[entry["machine"], entry["stage"]] -= 1
    return {stage for stage, left in trials_left.items() if left}


def note_passed(run: RunDirectory, tried: Mapping[str, Collection[str]]) -> None:
    """Record in run.json, as `passed_stages`, each stage that this playbook has tried and in which a trial ran."""
    begun = {(entry["machine"], entry["stage"]) for entry in run.journal}
    with run.editing() as manifest:
        ended = {(machine, stage) for machine, stage in begun if stage in tried.get(machine, ())}
        manifest["passed_stages"] = sorted(ended | passed_stages(manifest))


def passed_stages(manifest: Mapping[str, Any] | None) -> set[tuple[str, str]]:
    """Return the machine and the stage of each stage that a playbook has run to its end."""
    return set(map(tuple, (manifest or {}).get("passed_stages", ())))


@dataclass(frozen=True)
class Schedule:
    """Decides each machine's next stage and reboot, from what it has booted and what is left to run."""

    plan: Plan
    answers: Answers
    # The hosts that the user allows the lab to reboot.
    may_reboot: Collection[str]
    # The machines and stages that have trials left.
    unfinished: Collection[tuple[str, str]]
    # Maps a machine to the stages that this playbook has already tried. It tries each only once.
    tried: Mapping[str, Collection[str]] = field(default_factory=dict)
    # The machines and stages that any playbook has run to their end, though perhaps not with all trials.
    passed: Collection[tuple[str, str]] = ()

    def now(self) -> Stages:
        """Return the stage that each machine can run without a reboot."""
        asked = {host.machine for host in hosts_to_ask(self.plan)}
        stages: Stages = {}
        for machine in self.plan.machines:
            if machine in asked:
                stage = self._next(machine)
                stages[machine] = stage if stage and boot_of(stage) == self._boot(machine) else None
            else:
                stages[machine] = None if self.tried.get(machine) else stages_of(self.plan, machine)[0]
        return stages

    def reboots(self) -> dict[str, str]:
        """Return the hosts that must reboot for their next stage, each with the boot that it needs."""
        due = {host: self._next(host.machine) for host in hosts_to_ask(self.plan) if self._can_switch(host)}
        return {
            host.name: boot_of(stage)
            for host, stage in due.items()
            if stage and boot_of(stage) != self._boot(host.machine)
        }

    def waiting(self) -> Iterator[Flag]:
        """Yield a flag for each machine with trials that need another boot. It tells the user what to do."""
        for machine in dict.fromkeys(host.machine for host in hosts_to_ask(self.plan)):
            stages, booted = self._due(machine), self._boot(machine)
            if stage := next((stage for stage in stages if boot_of(stage) != booted), None):
                detail = f"The stage {stage} needs {machine} booted into {boots_by_stage()[stage].title}."
                yield flags.STAGE_WAITING.about(machine, f"{detail} {self._remedy(machine, stage)}")

    def _remedy(self, machine: str, stage: str) -> str:
        """Return the sentence that tells the user how to get a machine booted for a stage."""
        host = next(host for host in self._hosts(machine) if boot_of(stage) in possible_boots(host))
        if cause := self.answers[host.name].get("cause"):
            return f"{host.name}: {cause.rstrip('.')}. Boot it, and resume."
        provider = switchable_provider(host)
        by_hand = provider.manual_switch(boot_of(stage)) if provider else "boot it"
        return f"Resume with layercost_allow_reboot, or {by_hand} and resume."

    def _next(self, machine: str) -> str | None:
        """Return a machine's next stage, if one is possible. A stage that needs no reboot is preferred."""
        booted = self._boot(machine)
        possible = [stage for stage in self._due(machine) if self._is_possible(machine, stage)]
        # To measure the baselines before as well as after is worth one more reboot.
        if LINUX in possible and LINUX_AFTER in stages_of(self.plan, machine):
            return LINUX
        return min(possible, key=lambda stage: boot_of(stage) != booted, default=None)

    def _due(self, machine: str) -> list[str]:
        """Return a machine's unfinished stages. LINUX_AFTER is among them only once the hypervisors' are over."""
        stages = [stage for stage in stages_of(self.plan, machine) if (machine, stage) in self.unfinished]
        # A trial that keeps failing, or a guest that cannot take part, must not cost the others their baselines.
        others = (stage for stage in stages if boot_of(stage) != LINUX)
        is_last = all((machine, stage) in self.passed and not self._is_possible(machine, stage) for stage in others)
        return [stage for stage in stages if stage != LINUX_AFTER or is_last]

    def _is_possible(self, machine: str, stage: str) -> bool:
        """Return whether a stage is still untried, and the machine has booted its system or may be rebooted into it."""
        switchable = (boot for host in self._hosts(machine) if self._can_switch(host) for boot in possible_boots(host))
        return boot_of(stage) in {self._boot(machine), *switchable} and stage not in self.tried.get(machine, ())

    def _hosts(self, machine: str) -> list[Host]:
        """Return the hosts of a machine that were asked what they have booted."""
        return [host for host in hosts_to_ask(self.plan) if host.machine == machine]

    def _can_switch(self, host: Host) -> bool:
        """Return whether the lab can and may reboot this host into another system, and the host answers."""
        if not switchable_provider(host):
            return False
        return host.name in self.may_reboot and bool(self.answers[host.name]["boot"])

    def _boot(self, machine: str) -> str | None:
        """Return what a machine has booted, or None if none of its hosts answers."""
        found = {boot: host.name for host in self._hosts(machine) if (boot := self.answers[host.name]["boot"])}
        if len(found) > 1:
            raise LabError(
                f"{' and '.join(found.values())} both answer, with different systems, so they are not one machine. "
                "Correct their layercost_machine."
            )
        return next(iter(found), None)


def enter(run: RunDirectory, schedule: Schedule) -> Stages:
    """Record in run.json the stage that each machine begins, and return those stages.

    No host stays ready, so each is observed again before the stage's first trial.
    """
    stages = schedule.now()
    with run.editing() as manifest:
        # Once a run has trials of another stage, all later stages must treat the page cache as those did.
        if any(stages.values()) and any(entry["stage"] != stages[entry["machine"]] for entry in run.journal):
            refusals = (flag for flag in manifest["flags"] if flag["flag"] == flags.CACHES_NOT_DROPPED.name)
            manifest.setdefault("has_dropped_caches", not any(refusals))
        manifest |= {"stages": stages, "ready_hosts": []}
    return stages


def leave(run: RunDirectory, schedule: Schedule) -> list[Flag]:
    """Record in run.json the flags of the stages that still wait for a boot, and return them.

    The report then says why those trials did not run.
    """
    waiting = list(schedule.waiting())
    with run.editing() as manifest:
        manifest["flags"] = [
            *(flag for flag in manifest["flags"] if flag["flag"] != flags.STAGE_WAITING.name),
            *waiting,
        ]
    return waiting


def with_tried(tried: Mapping[str, Collection[str]], now: Stages) -> dict[str, list[str]]:
    """Return each machine's tried stages, with the one that it runs now."""
    updated = {}
    for machine, stage in now.items():
        updated[machine] = list(tried.get(machine, ()))
        if stage:
            updated[machine].append(stage)
    return updated


def early_installs(schedule: Schedule) -> dict[str, str]:
    """Return the hosts that run plain Linux now and will reboot into a hypervisor later, each with that one's role.

    Installing the hypervisor first keeps the baselines before and after its stage alike.
    """
    roles = {}
    for name, answer in schedule.answers.items():
        host = schedule.plan.hosts[name]
        provider = switchable_provider(host)
        if not provider or answer["boot"] != LINUX or (host.machine, provider.boot.stage) not in schedule.unfinished:
            continue
        if any(guest.stage == provider.boot.stage for guest in schedule.plan.guests_of(name)):
            roles[name] = provider.role
    return roles
