"""One try at one trial, with the loading of its data set where a target lacks it."""

from __future__ import annotations

import secrets
import time
from collections.abc import Collection, Iterable, Iterator

from ...common.names import WORK_DIR
from ...common.units import approximate_size
from ...model.plan import DataSet, Trial
from ...remote.script import call
from ...remote.steps import Part, Steps
from ...runtimes.kubernetes.pods import Pods
from ..context import Context
from . import sequence
from .executor import Tenancy
from .monitoring import Watch
from .processes import Cast
from .result import Evidence, Result
from .transcript import Transcript


class Attempt:
    def __init__(self, context: Context, trial: Trial, suspects: Collection[str] = ()) -> None:
        self._context = context
        self._plan = context.plan
        self._stack = trial.series.fields
        self._workload = self._plan.workload(trial.series)
        self._targets = list(dict.fromkeys(self._stack.instance_targets))
        name, password = f"{trial.id}-{secrets.token_hex(3)}", secrets.token_hex(16)
        self._cast = Cast(context, trial.series, name, password)
        self._instances = self._cast.instances()
        self.transcript = Transcript(context.run.raw / trial.id, password)
        self.tenancy = Tenancy(context, self._plan.hosts_of(trial.series), name, self.transcript, suspects)
        self._evidence = Evidence(self._plan, trial.series, self._instances, self.transcript, self.tenancy.clocks)
        sides = (side for instance in self._instances for side in instance.sides)
        self._pods = Pods(sides, name, self._workload.time_limit, context.failed_starts)
        self._watch = Watch(context, trial.series, self.transcript, self.tenancy.clocks)
        self._watch.waits += self._pods.waits
        self.load_seconds = 0.0

    def steps(self) -> Steps[None]:
        target = self._plan.hosts[self._stack.target]
        boots = 2 * target.guest_or_fail.boot_timeout if self._workload.boots(target) else 0
        loaded: list[str] = []
        while lacking := (yield from self._try(self._workload.time_limit + boots)):
            if lacking in loaded:
                self.transcript.errors.append(f"{lacking}: Its data set vanished right after it was loaded.")
            loaded.append(lacking)
            if self._workload.data:
                yield from self._load(lacking, self._workload.data)
            if self.transcript.errors:
                return

    def result(self) -> Result:
        """Raises LabError with the cause, if there is none."""
        result = self._evidence.result()
        self._watch.add_to(result)
        return result

    def drop_data(self, targets: Iterable[str]) -> Steps[None]:
        parts = [Part(name, call("drop_data", self._cast.data_set_dir(name))) for name in targets]
        yield from self.tenancy.run(parts, self._workload.time_limit)

    def _try(self, time_limit: float) -> Steps[str | None]:
        with self._watch.metering(), self._pods.leaving_none():
            return (yield from self.tenancy.run(list(self._parts()), time_limit, self._watch.waits))

    def _parts(self) -> Iterator[Part]:
        for name in self._targets if self._workload.data else ():
            yield Part(name, call("require_data", self._cast.data_set_dir(name)))
        beneath = list(dict.fromkeys(self._plan.hosts[name].lease_host for name in self._targets))
        work = [*self._emptying(name for name in self._targets if name not in beneath), *self._work()]
        yield from self._pods.priming() if self._workload.times_start else ()
        yield from self._emptying(beneath)
        yield from self._watch.opening(work[0].host)
        yield from self._pods.clearing()
        yield from work
        yield from self._watch.closing(work[-1].host)
        yield from self._pods.ending()

    def _emptying(self, hosts: Iterable[str]) -> list[Part]:
        if not self._workload.drop_caches:
            return []
        return [Part(name, "drop_caches" if self._context.drops_caches else "sync") for name in hosts]

    def _work(self) -> Iterator[Part]:
        target, clocks = self._plan.hosts[self._targets[0]], self.tenancy.clocks
        if self._workload.boots(target):
            return sequence.timing_boot(self._instances[0].measure, self._plan.hosts[target.lease_host], target)
        if self._workload.times_start:
            return sequence.timing_start(self._instances, clocks, self._pods.starting())
        return sequence.measuring(self._instances, clocks, self._pods.starting())

    def _load(self, target: str, data: DataSet) -> Steps[None]:
        """Where an error stands already, this only gives up the leases."""
        transcript, loader = self.transcript, self._cast.loader(target)
        failures = self._context.load_failures.setdefault((target, data.key), [])
        if len(failures) > self._plan.retries:
            # Or each of hundreds of trials would try again, for minutes.
            transcript.errors.append(failures[-1])
        elif not transcript.errors:
            self._context.show(f"  Loading the data set on {target}, up to {approximate_size(data.size)}.")
        copies = self._stack.instance_targets.count(target) * self._stack.disk_for(self._workload)
        # Docker may keep volumes and layers on another disk, which admission has looked at.
        copies *= self._stack.storage in (None, "bind")
        room = call("require_room", f"{self._plan.hosts[target].data_dir}/{WORK_DIR}", data.size + copies)
        started = time.monotonic()
        parts = [Part(target, text) for text in ("reap", room, loader.launch("measure"))]
        yield from self.tenancy.run(parts, data.time_limit)
        self.load_seconds += time.monotonic() - started
        # What swapped meanwhile was over before the trial.
        transcript.swap_counts.clear()
        if transcript.status(loader.name) not in (None, "0"):
            failures.append(f"Loading the data set on {target} {transcript.ending(loader.name, data.time_limit)}")
            transcript.errors.insert(0, failures[-1])
