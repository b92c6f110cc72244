"""One attempt at a round whose trials take turns."""

from __future__ import annotations

import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack

from ...model.plan import Trial
from ...plan.turns import conductor_host
from ...remote.steps import Operation, Steps
from ..context import Context
from ..trial.attempt import drop_caches, runtime_hooks
from ..trial.disturbance import DisturbanceWatch
from ..trial.executor import TrialExecutor
from ..trial.machine_monitor import USE_SOURCES
from ..trial.processes import Place, ProcessFactory
from ..trial.result import Result, ResultBuilder
from ..trial.transcript import Transcript
from .counting import counted_in_turns
from .sequence import TurnSequence, relay_host_end

NOT_MONITORED = "The stacks took turns, so the machine's use is not one stack's. For that, set `turns: false`."
# Turns last at least this long if their processes run under several kernels. Relaying a turn, waking a guest's CPUs,
# and waiting for the last bytes on a wire are then a small part of them.
LEAST_SECONDS_ACROSS_KERNELS = 0.01


class TurnsAttempt:
    """One attempt at several trials of a round. Run `steps()` to its end, and then ask for each trial's result.

    `dirty_hosts` are other hosts of the trials' machines, on which an interrupted trial may still be running.
    """

    def __init__(self, context: Context, trials: Sequence[Trial], dirty_hosts: Collection[str] = ()) -> None:
        self._context = context
        self._plan = context.plan
        self._trials = trials
        self._group = [trial.series for trial in trials]
        self._workload = self._plan.workload(self._group[0])
        self._time_limit = self._workload.time_limit * len(trials)
        name = f"{trials[0].id}-{secrets.token_hex(3)}"
        password = secrets.token_hex(16)
        is_pinned = self._is_pinned()
        self._places = {trial: Place(number, is_pinned) for number, trial in enumerate(trials, start=1)}
        self._instances = {
            trial: ProcessFactory(context, trial.series, name, password, place).instances()[0]
            for trial, place in self._places.items()
        }
        raw_dirs = {place.prefix: context.run.raw / trial.id for trial, place in self._places.items()}
        self.transcript = Transcript(raw_dirs, password)
        hosts = list(dict.fromkeys(host for series in self._group for host in self._plan.hosts_of(series)))
        self.executor = TrialExecutor(context, hosts, name, self.transcript, dirty_hosts)
        self.watch = DisturbanceWatch(context, self._group, self.transcript)
        self._hooks = runtime_hooks(context, self._instances.values(), name, self._time_limit)

    def steps(self) -> Steps[None]:
        """Run the round, unless it has an obstacle. Errors go to the transcript."""
        if self.obstacle():
            return
        wait_seconds = sum(hooks.extra_seconds for hooks in self._hooks)
        with ExitStack() as guards:
            for hooks in self._hooks:
                guards.enter_context(hooks.guard())
            yield from self.executor.run(list(self._operations()), self._time_limit, wait_seconds)

    def result(self, trial: Trial) -> Result:
        """Return one trial's result. Raises LabError with the cause of a failure, which may be another trial's."""
        result = self._result_builder(trial).result()
        # The process waited for the others during most of this time.
        result.phases["measure"] = round(result.phases["measure"] / len(self._trials), 3)
        if lease_host := self._monitored_host():
            result.monitor[lease_host] = {"not_measured": {NOT_MONITORED: [*USE_SOURCES, "rapl", "hwmon"]}}
            instance = self._instances[trial]
            result.counters = counted_in_turns(self._context, trial.series, instance, self.transcript, result)
        return result

    def is_to_blame(self, trial: Trial) -> bool:
        """Whether something went wrong with this trial's own processes or hosts, and not only with the round."""
        if any(host.name in self.transcript.unreachable for host in self._plan.hosts_of(trial.series)):
            return True
        # If the round waited in vain for one process, the others may have reached the time limit meanwhile.
        if stuck := self.transcript.facts.get("stuck"):
            return stuck.startswith(self._places[trial].prefix)
        return self._result_builder(trial).process_failure() is not None

    def obstacle(self) -> str | None:
        """Return why one of the processes cannot take turns at all, as a clause, if that is known or has shown."""
        for trial, instance in self._instances.items():
            if not instance.measure.runtime.can_mount_slot:
                return f"{trial.series.stack} may not open the host's pipes"
            if "@seen turns unreachable" in self.transcript.text(f"{instance.measure.name}.err"):
                return f"{trial.series.stack} has a kernel of its own, which the host's pipes do not reach"
            if "@seen turns unreachable" in self.transcript.text(f"{relay_host_end(instance.measure)}.err"):
                return f"{instance.measure.host} does not let its host's connections in"
        return None

    def _is_pinned(self) -> bool:
        """Whether each of the round's processes is pinned to one CPU."""
        if not self._workload.turns_or_fail.one_cpu:
            return False
        if self._workload.server_on:
            # Left to itself, Linux would put a client on its server's CPU more often in one stack than in another.
            return True
        # A guest's last CPU may be any of its host's. Pinning would then compare one CPU with another.
        return len({series.fields.target for series in self._group}) == 1

    def _turn_seconds(self) -> float:
        hosts = (host for series in self._group for host in self._plan.process_hosts(series))
        kernels = {self._context.environment(host.name)["boot_id"] for host in hosts}
        seconds = self._workload.turns_or_fail.seconds
        return max(seconds, LEAST_SECONDS_ACROSS_KERNELS) if len(kernels) > 1 else seconds

    def _result_builder(self, trial: Trial) -> ResultBuilder:
        instances, clocks = [self._instances[trial]], self.executor.clocks
        return ResultBuilder(self._plan, trial.series, instances, self.transcript, clocks, self._time_limit)

    def _monitored_host(self) -> str | None:
        """Return the host that the monitor would sample in whole trials, or None if the monitor is off."""
        name = self._plan.monitored_host(self._plan.hosts[self._group[0].fields.target]).name
        return name if name in self._plan.monitors else None

    def _operations(self) -> Iterator[Operation]:
        """Yield all that the round does while it holds its leases, in order."""
        targets = [self._plan.hosts[series.fields.target] for series in self._group]
        cached = dict.fromkeys([*(host.lease_host for host in targets), *(host.name for host in targets)])
        yield from drop_caches(self._context, self._workload, cached)
        for hooks in self._hooks:
            yield from hooks.clear()
        turns = TurnSequence(
            list(self._instances.values()),
            conductor_host(self._plan, self._group),
            self._turn_seconds(),
            self._trials[0].id,
            self.watch,
        )
        yield from turns.operations([operation for hooks in self._hooks for operation in hooks.start()])
        for hooks in self._hooks:
            yield from hooks.end()
