"""Decides the order of one machine's rounds: first the plan's rounds, and then the adaptive ones.

Both go boot by boot, and within a boot workload by workload.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...model import flags
from ...model.plan import Series, Trial, shuffled_round
from ...remote.driver import Driver
from ...remote.steps import Steps
from .. import controller
from ..context import Context
from . import lifecycle
from .data_sets import DataSets
from .history import History
from .host_health import HostHealth
from .kept_failing import KeptFailing
from .progress import Progress
from .resets import Resets
from .restarts import Restarts
from .round_runner import RoundRunner
from .rounds import Rounds

# Ansible keeps the result of every pass of a loop in memory. So after this many passes the engine stops between two
# rounds, and a new loop continues from the journal.
PASSES_PER_LOOP = 2000

# The series of one workload that share their rounds.
Group = list[Series]


class MachineEngine:
    """Runs the trials of the machine that `target` is on, for one of Ansible's loops. `driver` sends the steps.

    `playbook` is the identity of the playbook's process. The work stops if that process ends.
    """

    def __init__(self, context: Context, target: str, playbook: str) -> None:
        self._context = context
        self.driver: Driver[dict[str, Any]] = Driver(
            self._work(target, playbook), lambda: controller.is_alive(playbook) is not False
        )

    def _work(self, target: str, playbook: str) -> Steps[dict[str, Any]]:
        """Run the trials as a registered worker of the run, and return the task's result."""
        with lifecycle.join_as_worker(self._context.run):
            lifecycle.check_in_charge(self._context.run, playbook)
            groups = self._runnable_groups(self._context.plan.hosts[target].machine)
            # Every target of the machine gets here, so that another is left if one has failed. Only one does the work.
            if target != min((series.fields.target for group in groups for series in group), default=None):
                return {"finished": True}
            scheduler = Scheduler(self._context, groups, lambda: self.driver.passes >= PASSES_PER_LOOP)
            return {"finished": (yield from scheduler.run())}

    def _runnable_groups(self, machine: str) -> list[Group]:
        """Return the machine's groups, with only the series whose hosts are all ready, and whose stacks are."""
        plan, manifest = self._context.plan, self._context.manifest
        ready = set(manifest["ready_hosts"])
        refused = {flag["subject"] for flag in manifest["flags"] if flag["flag"] == flags.STACK_NOT_READY.name}

        def can_run(series: Series) -> bool:
            return series.stack not in refused and all(host.name in ready for host in plan.hosts_of(series))

        groups = (list(filter(can_run, group)) for group in plan.groups if group[0].machine == machine)
        return [group for group in groups if group]


class Scheduler:
    """Runs the due rounds of one machine's groups. `must_stop` says whether Ansible's loop has to end."""

    def __init__(self, context: Context, groups: Sequence[Group], must_stop: Callable[[], bool]) -> None:
        self._context = context
        self._groups = groups
        self._must_stop = must_stop
        machine = self._machine = groups[0][0].machine
        # While stages alternate, each visit runs the rounds of one boot.
        self._only_boot: int | None = context.manifest.get("stage_boots", {}).get(machine)
        self._history = History(context, machine)
        self._health = HostHealth(context)
        self._failing = KeptFailing(context, self._history, self._health)
        self._rounds = Rounds(context, machine, self._history)
        self._resets = Resets(context, self._history)
        self._restarts = Restarts(context, self._history, [series for group in groups for series in group])
        self._data_sets = DataSets(context, self._health)
        self._progress = Progress(context.plan, machine)
        self._runner = RoundRunner(context, self._history, self._health, self._progress)

    def run(self) -> Steps[bool]:
        """Run all due rounds. Return True if they are done, and False if they need another loop."""
        plan = self._context.plan
        for group in self._groups:
            self._failing.review(group)
        self._count_trials()
        if not (yield from self._run_up_to(lambda __: plan.rounds)):
            return False
        if plan.adaptive:
            # These rounds were chosen before a resume, or in an earlier loop.
            if not (yield from self._run_up_to(self._rounds.of)):
                return False
            self._rounds.choose(self._groups_to_extend())
            self._count_trials()
            if not (yield from self._run_up_to(self._rounds.of)):
                return False
        if plan.keeps_data_set and not self._has_later_visit():
            # An earlier loop may have loaded it.
            self._data_sets.note(trial for group in self._groups for trial in self._possible_trials(group, 1))
            yield from self._data_sets.drop_all_but([])
        return True

    def _run_up_to(self, last_round: Callable[[Series], int]) -> Steps[bool]:
        """Run each group's due rounds, up to the number that `last_round` gives. Return False if the loop must end."""
        by_boot: dict[int, list[tuple[Group, list[int]]]] = {}
        for group in self._groups:
            numbers = range(1, last_round(group[0]) + 1)
            for boot, of_boot in itertools.groupby(numbers, self._boot_of):
                by_boot.setdefault(boot, []).append((group, list(of_boot)))
        for boot in sorted(by_boot):
            if self._only_boot in (None, boot) and not (yield from self._run_boot(boot, by_boot[boot])):
                return False
        return True

    def _run_boot(self, boot: int, rounds: Sequence[tuple[Group, list[int]]]) -> Steps[bool]:
        """Run those that are due of each group's rounds in one boot. Return False if the loop must end."""
        coming = [(group, numbers) for group, numbers in rounds if self._due_rounds(group, numbers)]
        for position, (group, numbers) in enumerate(coming):
            # The second sweep finds the rounds that lost a trial, of a stack which has since shown that it can succeed.
            for number in 2 * numbers:
                trials = self._possible_trials(group, number)
                if not self._history.is_due(trials):
                    continue
                if self._must_stop():
                    return False
                if not (yield from self._resets.prepare(group[0])):
                    break
                yield from self._restarts.prepare(boot)
                self._data_sets.note(trials)
                yield from self._runner.run(trials)
                if self._failing.review(group):
                    self._count_trials()
            if not self._context.plan.keeps_data_set:
                later = (series for later_group, __ in coming[position + 1 :] for series in later_group)
                yield from self._data_sets.drop_all_but(later)
        return True

    def _boot_of(self, number: int) -> int:
        return self._context.whole_plan.boot_of_round(self._machine, number)

    def _has_later_visit(self) -> bool:
        """Whether the machine will come back to this stage for further boots."""
        last_boot = max(self._boot_of(self._rounds.of(group[0])) for group in self._groups)
        return self._only_boot is not None and self._only_boot < last_boot

    def _groups_to_extend(self) -> list[Group]:
        """Return the groups whose adaptive rounds are chosen now.

        Stages that alternate get theirs together, once the last of them has ended its pilot.
        """
        plan = self._context.whole_plan
        if self._only_boot is None:
            return [group for group in self._groups if self._can_go_on(group)]
        stages = plan.alternating[self._machine]
        if self._only_boot < plan.boots or self._groups[0][0].stage != stages[-1]:
            return []
        return [group for group in plan.groups if group[0].machine == self._machine and group[0].stage in stages]

    def _possible_trials(self, group: Group, number: int) -> list[Trial]:
        """Return the trials of a round in their order, without those that have been given up."""
        return shuffled_round(list(filter(self._is_possible, group)), self._context.manifest["seed"], number)

    def _is_possible(self, series: Series) -> bool:
        return not self._health.is_abandoned(series) and series not in self._failing

    def _due_rounds(self, group: Group, numbers: Iterable[int]) -> list[list[Trial]]:
        rounds = (self._possible_trials(group, number) for number in numbers)
        return [trials for trials in rounds if self._history.is_due(trials)]

    def _can_go_on(self, group: Group) -> bool:
        return any(map(self._is_possible, group)) and not self._resets.has_failed(group[0].workload)

    def _count_trials(self) -> None:
        """Tell the progress line how many trials there now are, and which of them have yet to run."""
        total = sum(len(group) * self._rounds.of(group[0]) for group in self._groups)
        pending = []
        for group in self._groups:
            for trials in self._due_rounds(group, range(1, self._rounds.of(group[0]) + 1)):
                pending += trials
        self._progress.expect(total, pending)
