"""Chooses the stage that each machine runs next, with the fewest reboots.

A stage is the trials that need one system booted. A visit is one stay of a machine in a stage. Stages that alternate
have a visit for each of the plan's boots, and any other has one. See providers/boots.py and docs/stages.md.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...common.errors import LabError
from ...model import flags
from ...model.flags import Flag
from ...model.plan import LINUX, Host, Plan
from ...model.round_counts import RoundCounts
from ...model.run_directory import RunDirectory
from ...model.tries import tries_by_group
from ...providers.boots import boots_by_stage, possible_boots, stages_of, switchable_provider

# Maps a host to what the action boot_info returned: its `boot`, or None and the `cause` if it was unreachable.
Answers = Mapping[str, Mapping[str, Any]]


class Visit(NamedTuple):
    """One stay of a machine in a stage. It runs the rounds of the boot with this number, or with None all of them."""

    machine: str
    stage: str
    boot: int | None

    @classmethod
    def of_round(cls, plan: Plan, machine: str, stage: str, number: int) -> Visit:
        is_alternating = stage in plan.alternating.get(machine, ())
        return cls(machine, stage, plan.boot_of_round(machine, number) if is_alternating else None)


def read_visits(stored: Iterable[Sequence[Any]]) -> set[Visit]:
    """Return the visits that run.json or a playbook's variable holds as lists."""
    return {Visit(*fields) for fields in stored}


def hosts_to_ask(plan: Plan) -> list[Host]:
    """Return the hosts that must be asked what they have booted: those of machines that can boot several systems."""
    lease_hosts = [
        host for host in plan.hosts.values() if host.lease_host == host.name and host.machine in plan.machines
    ]
    boots: dict[str, set[str]] = {}
    for host in lease_hosts:
        boots.setdefault(host.machine, set()).update(possible_boots(host))
    return [host for host in lease_hosts if len(boots[host.machine]) > 1]


def unfinished_visits(plan: Plan, run: RunDirectory | None, is_starting: bool) -> set[Visit]:
    """Return the visits that have trials left to run.

    A resume gives failed trials another chance, but only one. `is_starting` says that the playbook has run none yet.
    """
    trials_left: Counter[Visit] = Counter()
    counts = RoundCounts(run.manifest()) if run else None
    for group in plan.groups:
        machine, stage = group[0].machine, group[0].stage
        rounds = counts.of(machine, stage, group[0].workload) if counts else plan.rounds
        for number in range(1, rounds + 1):
            trials_left[Visit.of_round(plan, machine, stage, number)] += len(group)
    if run:
        resumes = None if is_starting else run.manifest()["resumes"]
        best = (entry for tries in tries_by_group(run.journal).values() for entry in tries.best_entries())
        for entry in best:
            if entry["status"] == "ok" or entry["resumes"] == resumes:
                trials_left[Visit.of_round(plan, entry["machine"], entry["stage"], entry["round"])] -= 1
    return {visit for visit, left in trials_left.items() if left}


def hosts_with_work(plan: Plan, unfinished: Collection[Visit]) -> list[str]:
    """Return the hosts that these visits need, or all if there is none, without the guests that the lab makes.

    With each come the other systems of its machine, which tell what that has booted.
    """
    stages = {(visit.machine, visit.stage) for visit in unfinished}
    series = [one for one in plan.series if (one.machine, one.stage) in stages] or plan.series
    machines = {host.machine for one in series for host in plan.hosts_of(one)}
    return [name for name, host in plan.hosts.items() if host.machine in machines and not host.guest]


def most_visits(plan: Plan) -> int:
    """Return the most visits that any one machine can have."""
    return max(
        len(stages_of(plan, machine))
        + len(plan.alternating.get(machine, ())) * (plan.boot_of_round(machine, plan.most_rounds) - 1)
        for machine in plan.machines
    )


def note_passed(run: RunDirectory, plan: Plan, tried: Collection[Visit]) -> None:
    """Record in run.json, as `passed_visits`, each visit that this playbook has tried and in which a trial ran."""
    begun = {Visit.of_round(plan, entry["machine"], entry["stage"], entry["round"]) for entry in run.journal}
    with run.editing() as manifest:
        manifest["passed_visits"] = sorted(begun.intersection(tried) | passed_visits(manifest), key=str)


def passed_visits(manifest: Mapping[str, Any] | None) -> set[Visit]:
    """Return the visits that a playbook has run to their end."""
    return read_visits((manifest or {}).get("passed_visits", ()))


@dataclass(frozen=True)
class Schedule:
    """Decides each machine's next visit and reboot, from what it has booted and what is left to run."""

    plan: Plan
    answers: Answers
    # The hosts that the user allows the lab to reboot.
    may_reboot: Collection[str]
    # The visits that have trials left.
    unfinished: Collection[Visit]
    # The visits that this playbook has already tried. It tries each only once.
    tried: Collection[Visit] = ()
    # The visits that any playbook has run to their end, though perhaps not with all trials.
    passed: Collection[Visit] = ()

    def now(self) -> list[Visit]:
        """Return the visits that the machines can begin without a reboot."""
        asked = {host.machine for host in hosts_to_ask(self.plan)}
        visited = {visit.machine for visit in self.tried}
        visits = []
        for machine in self.plan.machines:
            if machine in asked:
                visit = self._next(machine)
                if visit and visit.stage == self._boot(machine):
                    visits.append(visit)
            elif machine not in visited:
                visits.append(Visit(machine, stages_of(self.plan, machine)[0], None))
        return visits

    def reboots(self) -> dict[str, str]:
        """Return the hosts that must reboot for their next visit, each with the stage that it must boot into."""
        due = {host: self._next(host.machine) for host in hosts_to_ask(self.plan) if self._can_switch(host)}
        return {
            host.name: visit.stage for host, visit in due.items() if visit and visit.stage != self._boot(host.machine)
        }

    def waiting(self) -> Iterator[Flag]:
        """Yield a flag for each machine with trials that need another boot. It tells the user what to do."""
        for machine in dict.fromkeys(host.machine for host in hosts_to_ask(self.plan)):
            booted = self._boot(machine)
            if stage := next((visit.stage for visit in self._due(machine) if visit.stage != booted), None):
                detail = f"The stage {stage} needs {machine} booted into {boots_by_stage()[stage].title}."
                yield flags.STAGE_WAITING.about(machine, f"{detail} {self._remedy(machine, stage)}")

    def _remedy(self, machine: str, stage: str) -> str:
        """Return the sentence that tells the user how to get a machine booted for a stage."""
        host = next(host for host in self._hosts(machine) if stage in possible_boots(host))
        if cause := self.answers[host.name].get("cause"):
            return f"{host.name}: {cause.rstrip('.')}. Boot it, and resume."
        provider = switchable_provider(host)
        by_hand = provider.manual_switch(stage) if provider else "boot it"
        return f"Resume with layercost_allow_reboot, or {by_hand} and resume."

    def _next(self, machine: str) -> Visit | None:
        """Return a machine's next visit, if one is possible. One that needs no reboot is preferred."""
        booted = self._boot(machine)
        possible = [visit for visit in self._due(machine) if self._is_possible(visit)]
        return min(possible, key=lambda visit: visit.stage != booted, default=None)

    def _due(self, machine: str) -> list[Visit]:
        """Return a machine's unfinished visits that may come next, in their order.

        Of those that alternate, none is due after the first that has yet to pass. Two visits to one stage then never
        share a boot, and a stage in which nothing can run does not cost the machine all of its reboots.
        """
        order = stages_of(self.plan, machine)
        visits = [visit for visit in self.unfinished if visit.machine == machine]
        visits.sort(key=lambda visit: (visit.boot or 0, order.index(visit.stage)))
        too_early = [visit for visit in visits if visit.boot and visit not in self.passed][1:]
        return [visit for visit in visits if visit not in too_early]

    def _is_possible(self, visit: Visit) -> bool:
        """Return whether a visit is still untried, and the machine has booted its system or may be rebooted into it."""
        hosts = self._hosts(visit.machine)
        switchable = (boot for host in hosts if self._can_switch(host) for boot in possible_boots(host))
        return visit.stage in {self._boot(visit.machine), *switchable} and visit not in self.tried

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


def stages_by_machine(plan: Plan, visits: Iterable[Visit]) -> dict[str, str | None]:
    """Return the stage that each machine runs during these visits, or None for one that has none of them."""
    return dict.fromkeys(plan.machines) | {visit.machine: visit.stage for visit in visits}


def enter(run: RunDirectory, schedule: Schedule) -> list[Visit]:
    """Record in run.json the visits that the machines begin, and return them.

    No host stays ready, so each is observed again before the visit's first trial.
    """
    visits = schedule.now()
    stages = stages_by_machine(schedule.plan, visits)
    with run.editing() as manifest:
        # Once a run has trials of another stage, all later stages must treat the page cache as those did.
        if visits and any(entry["stage"] != stages[entry["machine"]] for entry in run.journal):
            manifest.setdefault("has_dropped_caches", not manifest.get("keeps_caches"))
        boots = {visit.machine: visit.boot for visit in visits}
        manifest |= {"stages": stages, "stage_boots": boots, "ready_hosts": []}
    return visits


def leave(run: RunDirectory, schedule: Schedule) -> list[Flag]:
    """Record in run.json the flags of the stages that still wait for a boot, and return them.

    The report then says why those trials did not run.
    """
    waiting = list(schedule.waiting())
    with run.editing() as manifest:
        manifest["flags"] = [*flags.STAGE_WAITING.removed_from(manifest["flags"]), *waiting]
    return waiting


def early_installs(schedule: Schedule) -> dict[str, str]:
    """Return the hosts that run plain Linux now and will reboot into a hypervisor later, each with that one's role.

    Installing the hypervisor first keeps all boots of plain Linux alike.
    """
    roles = {}
    unfinished = {(visit.machine, visit.stage) for visit in schedule.unfinished}
    for name, answer in schedule.answers.items():
        host = schedule.plan.hosts[name]
        provider = switchable_provider(host)
        if not provider or answer["boot"] != LINUX or (host.machine, provider.boot.stage) not in unfinished:
            continue
        if any(guest.stage == provider.boot.stage for guest in schedule.plan.guests_of(name)):
            roles[name] = provider.role
    return roles
