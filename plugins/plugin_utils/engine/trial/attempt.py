"""One attempt at one trial, including the loading of its data set on a target that lacks it."""

from __future__ import annotations

import secrets
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack

from ...common.names import WORK_DIR
from ...common.units import approximate_size
from ...model.plan import DataSet, Trial, Workload
from ...remote.steps import Command, LocalAction, Operation, Steps
from ...runtimes import Runtime, TrialHooks, runtime_specs
from ..context import Context
from . import sequence
from .disturbance import DisturbanceWatch
from .executor import TrialExecutor
from .monitoring import TrialMonitor
from .processes import Instance, ProcessFactory
from .result import Result, ResultBuilder
from .transcript import Transcript


class Attempt:
    """One attempt at a trial. Run `steps()` to its end, and then call `result()`. A retry is a new Attempt.

    `dirty_hosts` are other hosts of the trial's machines, on which an interrupted trial may still be running.
    """

    def __init__(self, context: Context, trial: Trial, dirty_hosts: Collection[str] = ()) -> None:
        self._context = context
        self._plan = context.plan
        self._stack = trial.series.fields
        self._workload = self._plan.workload(trial.series)
        self._targets = list(dict.fromkeys(self._stack.instance_targets))
        name = f"{trial.id}-{secrets.token_hex(3)}"
        password = secrets.token_hex(16)
        self._factory = ProcessFactory(context, trial.series, name, password)
        self._instances = self._factory.instances()
        self.transcript = Transcript({"": context.run.raw / trial.id}, password)
        self.executor = TrialExecutor(context, self._plan.hosts_of(trial.series), name, self.transcript, dirty_hosts)
        self._result_builder = ResultBuilder(
            self._plan, trial.series, self._instances, self.transcript, self.executor.clocks, self._workload.time_limit
        )
        self._hooks = runtime_hooks(context, self._instances, name, self._workload.time_limit)
        self.watch = DisturbanceWatch(context, [trial.series], self.transcript)
        self._monitor = TrialMonitor(context, trial.series, self.transcript, self.executor.clocks, self.watch)
        self._monitor.wait_seconds += sum(hooks.extra_seconds for hooks in self._hooks)
        self.load_seconds = 0.0

    def steps(self) -> Steps[None]:
        """Run the trial. If a target lacks the data set, load it there and start again. Errors go to the transcript."""
        target = self._plan.hosts[self._stack.target]
        boot_seconds = 2 * target.guest_or_fail.boot_timeout if self._workload.boots(target) else 0
        loaded_targets: list[str] = []
        while lacking_target := (yield from self._run_once(self._workload.time_limit + boot_seconds)):
            if lacking_target in loaded_targets:
                self.transcript.errors.append(f"{lacking_target}: Its data set vanished right after it was loaded.")
            loaded_targets.append(lacking_target)
            if self._workload.data:
                yield from self._load(lacking_target, self._workload.data)
            if self.transcript.errors:
                return

    def result(self) -> Result:
        """Return the trial's result, with the monitor's metrics. Raises LabError with the cause of a failure."""
        result = self._result_builder.result()
        self._monitor.add_to(result, [instance.measure.name for instance in self._instances])
        return result

    def drop_data(self, targets: Iterable[str]) -> Steps[None]:
        """Delete the workload's data set from these targets."""
        commands = [Command(name, "drop_data", [self._factory.data_set_dir(name)]) for name in targets]
        yield from self.executor.run(commands, self._workload.time_limit)

    def _run_once(self, time_limit: float) -> Steps[str | None]:
        """Run the trial once. Return the name of a target that lacks the data set, if that has stopped it."""
        with self._monitor.metering(), ExitStack() as guards:
            for hooks in self._hooks:
                guards.enter_context(hooks.guard())
            return (yield from self.executor.run(list(self._operations()), time_limit, self._monitor.wait_seconds))

    def _operations(self) -> Iterator[Operation]:
        """Yield all that the trial does while it holds its leases, in order."""
        if self._workload.data:
            for name in self._targets:
                yield Command(name, "require_data", [self._factory.data_set_dir(name)])
        parent_hosts = list(dict.fromkeys(self._plan.hosts[name].lease_host for name in self._targets))
        guests = [name for name in self._targets if name not in parent_hosts]
        work = [*drop_caches(self._context, self._workload, guests), *self._measurement()]
        if self._workload.times_start:
            for hooks in self._hooks:
                yield from hooks.prime()
        yield from drop_caches(self._context, self._workload, parent_hosts)
        yield from self._monitor.start(_host_of(work[0]))
        for hooks in self._hooks:
            yield from hooks.clear()
        yield from work
        yield from self._monitor.collect(_host_of(work[-1]))
        for hooks in self._hooks:
            yield from hooks.end()

    def _measurement(self) -> Iterator[Operation]:
        """Yield the operations that start, measure and end the trial's processes."""
        target = self._plan.hosts[self._targets[0]]
        if self._workload.boots(target):
            return sequence.timing_boot(self._instances[0].measure, self._plan.hosts[target.lease_host], target)
        if self._stack.replicas:
            return sequence.measuring_replicas(self._instances[0], self.executor.clocks, self._hooks)
        starting = [operation for hooks in self._hooks for operation in hooks.start()]
        if self._workload.times_start:
            return sequence.timing_start(self._instances, self.executor.clocks, starting)
        return sequence.measuring(self._instances, self.executor.clocks, starting)

    def _load(self, target: str, data: DataSet) -> Steps[None]:
        """Load the data set on a target. If the transcript already has an error, this only releases the leases."""
        transcript = self.transcript
        loader = self._factory.loader(target)
        failures = self._context.load_failures.setdefault((target, data.key), [])
        if len(failures) > self._plan.retries:
            # The load has used up its retries. Otherwise each of hundreds of trials would try again, for minutes.
            transcript.errors.append(failures[-1])
        elif not transcript.errors:
            self._context.show(f"  Loading the data set on {target}, up to {approximate_size(data.size)}.")
        copies_size = self._stack.instance_targets.count(target) * self._stack.disk_for(self._workload)
        if self._stack.storage not in (None, "bind"):
            # The runtime may keep volumes and layers on another disk, which the preflight checks have looked at.
            copies_size = 0
        work_dir = f"{self._plan.hosts[target].data_dir}/{WORK_DIR}"
        started = time.monotonic()
        commands = [
            Command(target, "kill_leftovers"),
            Command(target, "require_room", (work_dir, data.size + copies_size)),
            loader.launch("measure"),
        ]
        yield from self.executor.run(commands, data.time_limit)
        self.load_seconds += time.monotonic() - started
        # Any swapping during the load was over before the trial, so it must not flag the trial.
        transcript.swap_counts.clear()
        if transcript.status(loader.name) not in (None, "0"):
            failures.append(
                f"Loading the data set on {target} {transcript.describe_failure(loader.name, data.time_limit)}"
            )
            transcript.errors.insert(0, failures[-1])


def runtime_hooks(context: Context, instances: Iterable[Instance], attempt: str, time_limit: float) -> list[TrialHooks]:
    """Return the hooks of each runtime that one of the instances' processes runs under."""
    by_runtime: dict[str, list[Runtime]] = {}
    for instance in instances:
        for process in instance.processes:
            by_runtime.setdefault(process.runtime.spec.stack.runtime, []).append(process.runtime)
    return [
        runtime_specs()[name].hooks(processes, attempt, time_limit, context.failed_starts)
        for name, processes in by_runtime.items()
    ]


def drop_caches(context: Context, workload: Workload, hosts: Iterable[str]) -> list[Command]:
    """Return the commands that empty these hosts' page caches for a disk workload, or only sync them."""
    if not workload.drop_caches:
        return []
    return [Command(name, "drop_caches" if context.drops_caches else "sync") for name in hosts]


def _host_of(operation: Operation) -> str | None:
    """Return the host that runs an operation, or None for work on the controller."""
    return None if isinstance(operation, LocalAction) else operation.host
