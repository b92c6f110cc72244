"""Which stage each machine runs next, with the fewest reboots."""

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
from ...providers.boots import boot_of, boots_by_stage, possible_boots, stages_of, switchable_provider

# By host: its `boot`, or None and the `cause` of its silence.
Answers = Mapping[str, Mapping[str, Any]]
Stages = dict[str, str | None]


def hosts_to_ask(plan: Plan) -> list[Host]:
    """Those of the machines that can boot more than one system."""
    own = [host for host in plan.hosts.values() if host.lease_host == host.name and host.machine in plan.machines]
    boots: dict[str, set[str]] = {}
    for host in own:
        boots.setdefault(host.machine, set()).update(possible_boots(host))
    return [host for host in own if len(boots[host.machine]) > 1]


def unfinished_stages(plan: Plan, run: RunDirectory | None, is_starting: bool) -> set[tuple[str, str]]:
    """A resume gives failed trials another chance, but only one."""
    planned: dict[tuple[str, str], int] = {}
    counts = RoundCounts(run.manifest()) if run else None
    for series in plan.series:
        rounds = counts.of(series.machine, series.stage, series.workload) if counts else plan.rounds
        planned[series.machine, series.stage] = planned.get((series.machine, series.stage), 0) + rounds
    now = run.manifest()["resumes"] if run and not is_starting else None
    for entry in run.journal.outcomes().values() if run else ():
        planned[entry["machine"], entry["stage"]] -= entry["status"] == "ok" or entry["resumes"] == now
    return {stage for stage, left in planned.items() if left}


def note_passed(run: RunDirectory, tried: Mapping[str, Collection[str]]) -> None:
    """Of the stages that have just had their try, those in which a trial ran."""
    begun = {(entry["machine"], entry["stage"]) for entry in run.journal}
    with run.editing() as manifest:
        ended = {(machine, stage) for machine, stage in begun if stage in tried.get(machine, ())}
        manifest["passed_stages"] = sorted(ended | passed_stages(manifest))


def passed_stages(manifest: Mapping[str, Any] | None) -> set[tuple[str, str]]:
    return set(map(tuple, (manifest or {}).get("passed_stages", ())))


@dataclass(frozen=True)
class Schedule:
    plan: Plan
    answers: Answers
    may_reboot: Collection[str]
    unfinished: Collection[tuple[str, str]]
    # By machine, the stages that this playbook has had its try at.
    tried: Mapping[str, Collection[str]] = field(default_factory=dict)
    # The machines and stages that any playbook has seen to their end, though maybe not with all trials.
    passed: Collection[tuple[str, str]] = ()

    def now(self) -> Stages:
        """The stage that each machine can run as it is booted."""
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
        """The hosts that must reboot for their next stage, and into what."""
        due = {host: self._next(host.machine) for host in hosts_to_ask(self.plan) if self._can_switch(host)}
        return {
            host.name: boot_of(stage)
            for host, stage in due.items()
            if stage and boot_of(stage) != self._boot(host.machine)
        }

    def waiting(self) -> Iterator[Flag]:
        """For each machine with trials that need another boot, what its owner has to do."""
        for machine in dict.fromkeys(host.machine for host in hosts_to_ask(self.plan)):
            stages, booted = self._due(machine), self._boot(machine)
            if stage := next((stage for stage in stages if boot_of(stage) != booted), None):
                detail = f"The stage {stage} needs {machine} booted into {boots_by_stage()[stage].title}."
                yield flags.STAGE_WAITING.about(machine, f"{detail} {self._remedy(machine, stage)}")

    def _remedy(self, machine: str, stage: str) -> str:
        host = next(host for host in self._hosts(machine) if boot_of(stage) in possible_boots(host))
        if cause := self.answers[host.name].get("cause"):
            return f"{host.name}: {cause.rstrip('.')}. Boot it, and resume."
        provider = switchable_provider(host)
        by_hand = provider.manual_switch(boot_of(stage)) if provider else "boot it"
        return f"Resume with layercost_allow_reboot, or {by_hand} and resume."

    def _next(self, machine: str) -> str | None:
        booted = self._boot(machine)
        possible = [stage for stage in self._due(machine) if self._is_possible(machine, stage)]
        # To measure the baselines before as well as after is worth one more reboot.
        if LINUX in possible and LINUX_AFTER in stages_of(self.plan, machine):
            return LINUX
        return min(possible, key=lambda stage: boot_of(stage) != booted, default=None)

    def _due(self, machine: str) -> list[str]:
        stages = [stage for stage in stages_of(self.plan, machine) if (machine, stage) in self.unfinished]
        # A trial that keeps failing, or a guest that cannot take part, must not cost the others their baselines.
        others = (stage for stage in stages if boot_of(stage) != LINUX)
        is_last = all((machine, stage) in self.passed and not self._is_possible(machine, stage) for stage in others)
        return [stage for stage in stages if stage != LINUX_AFTER or is_last]

    def _is_possible(self, machine: str, stage: str) -> bool:
        switchable = (boot for host in self._hosts(machine) if self._can_switch(host) for boot in possible_boots(host))
        return boot_of(stage) in {self._boot(machine), *switchable} and stage not in self.tried.get(machine, ())

    def _hosts(self, machine: str) -> list[Host]:
        return [host for host in hosts_to_ask(self.plan) if host.machine == machine]

    def _can_switch(self, host: Host) -> bool:
        if not switchable_provider(host):
            return False
        return host.name in self.may_reboot and bool(self.answers[host.name]["boot"])

    def _boot(self, machine: str) -> str | None:
        found = {boot: host.name for host in self._hosts(machine) if (boot := self.answers[host.name]["boot"])}
        if len(found) > 1:
            raise LabError(
                f"{' and '.join(found.values())} both answer, with different systems, so they are not one machine. "
                "Correct their layercost_machine."
            )
        return next(iter(found), None)


def enter(run: RunDirectory, schedule: Schedule) -> Stages:
    """Each host is observed anew before the stage's first trial."""
    stages = schedule.now()
    with run.editing() as manifest:
        if any(stages.values()) and any(entry["stage"] != stages[entry["machine"]] for entry in run.journal):
            refusals = (flag for flag in manifest["flags"] if flag["flag"] == flags.CACHES_NOT_DROPPED.name)
            manifest.setdefault("has_dropped_caches", not any(refusals))
        manifest |= {"stages": stages, "ready_hosts": []}
    return stages


def leave(run: RunDirectory, schedule: Schedule) -> list[Flag]:
    """So that the report says why trials did not run."""
    waiting = list(schedule.waiting())
    with run.editing() as manifest:
        manifest["flags"] = [
            *(flag for flag in manifest["flags"] if flag["flag"] != flags.STAGE_WAITING.name),
            *waiting,
        ]
    return waiting


def with_tried(tried: Mapping[str, Collection[str]], now: Stages) -> dict[str, list[str]]:
    return {machine: [*tried.get(machine, ()), *filter(None, [stage])] for machine, stage in now.items()}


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
