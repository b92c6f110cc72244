"""Summarizes the trials' counters, and says where most of a stack's extra time went. See docs/counters.md."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple, TypedDict

from ...model.counters import CONDITIONAL_COUNTERS, COUNTERS, TOO_SHORT_TO_COUNT, Per
from ...model.samples import Sample
from ...stats.boots import LEAST_BOOTS, by_boot
from ...stats.differences import MeanDifference, difference
from ...stats.intervals import mean_half_width, summarize
from ...stats.overhead import Measurements
from ..model import CountedTrial, Results

# How sure `main_place` must be that a stack is slower at all, and that one place has over half of the extra time.
SLOWER_CONFIDENCE = 0.999
SHARE_CONFIDENCE = 0.95
LEAST_TRIALS = 3

# A sum of counters, as the factor on each.
_Sum = Mapping[str, float]
_ELAPSED: _Sum = {"elapsed_time": 1}


class CounterRow(TypedDict):
    """One counter of one workload on one stack, for each operation or each trial.

    `extra` is the difference from the baseline. It is None for the baseline itself, and if the baseline lacks the
    counter or counted something else. An interval is None if there is only one round or boot.
    """

    workload: str
    stack: str
    baseline: str
    counter: str
    unit: str
    per: Per
    n: int
    mean: float
    ci_low: float | None
    ci_high: float | None
    extra: float | None
    extra_ci_low: float | None
    extra_ci_high: float | None


class UnmeasuredCounters(TypedDict):
    """The counters that one reason kept from being measured, in some or all trials of these stacks of a workload."""

    workload: str
    stacks: list[str]
    counters: list[str]
    reason: str


class _Place(NamedTuple):
    """Where time can go, and the counters that hold the time spent there by a stack and by the one compared with it."""

    phrase: str
    of_stack: _Sum
    of_other: _Sum


class _Series:
    """The counted trials of one workload on one stack."""

    def __init__(self, results: Results, workload: str, stack: str) -> None:
        self._workload = workload
        self._stack = stack
        trials = results.counters.get((workload, stack), [])
        # A resume can change what is counted, as when it falls back from turns to whole trials. The commonest counts.
        kinds = Counter((one.record["per"], one.record["scope"]) for one in trials if one.record["values"])
        self.kind = kinds.most_common(1)[0][0] if kinds else None
        self.trials = [one for one in trials if (one.record["per"], one.record["scope"]) == self.kind]
        self._too_short = {name for one in trials for name in one.record["not_measured"].get(TOO_SHORT_TO_COUNT, ())}
        self._named = {name for one in trials for name in _names_in(one)}

    def applies(self, counter: str) -> bool:
        """Whether the stack has what the counter counts. One without a CPU quota, for example, is never throttled."""
        return counter in self._named or counter not in CONDITIONAL_COUNTERS

    def measurements(self, counters: _Sum) -> Measurements | None:
        """Return a sum of counters in each trial that has all of them, or None if no trial has."""
        factors = {name: factor for name, factor in counters.items() if self.applies(name)}
        if not self._too_short.isdisjoint(factors):
            return None
        samples = []
        for trial in self.trials:
            values = trial.record["values"]
            if factors.keys() <= values.keys():
                total = sum(factor * values[name] for name, factor in factors.items())
                sample = Sample(
                    self._stack, self._workload, "", "", "none", total, trial.round, trial.stage, trial.machine
                )
                samples.append(sample._replace(boot=trial.boot, guest_boot=trial.guest_boot))
        return Measurements(samples) if samples else None


def counter_rows(results: Results) -> list[CounterRow]:
    """Return a row for each counter that was measured, in the order of the workloads, their stacks, and COUNTERS."""
    series = {key: _Series(results, *key) for key in results.counters}
    rows = []
    for (workload, stack), own in series.items():
        baseline = results.baselines[workload, stack]
        other = series.get((workload, baseline))
        for name, counter in COUNTERS.items():
            measured = own.measurements({name: 1})
            if not (own.kind and own.applies(name) and measured):
                continue
            extra = _extra(own, other, {name: 1}, {name: 1}) if other and stack != baseline else None
            extra_low, extra_high = (extra and extra.interval) or (None, None)
            low, high = _interval_of_mean(measured)
            rows.append(
                CounterRow(
                    workload=workload,
                    stack=stack,
                    baseline=baseline,
                    counter=name,
                    unit=counter.unit,
                    per=own.kind[0],
                    n=measured.summary.n,
                    mean=measured.summary.mean,
                    ci_low=low,
                    ci_high=high,
                    extra=extra.value if extra else None,
                    extra_ci_low=extra_low,
                    extra_ci_high=extra_high,
                )
            )
    return rows


def unmeasured_counters(results: Results) -> list[UnmeasuredCounters]:
    """Return what was not measured and why. Stacks of a workload that lack the same for one reason share an item."""
    stacks: dict[tuple[str, str, tuple[str, ...]], list[str]] = {}
    for (workload, stack), trials in results.counters.items():
        missing: dict[str, set[str]] = {}
        for trial in trials:
            for reason, names in trial.record["not_measured"].items():
                missing.setdefault(reason, set()).update(names)
        for reason, found in missing.items():
            if known := tuple(name for name in COUNTERS if name in found):
                stacks.setdefault((workload, reason, known), []).append(stack)
    return [
        UnmeasuredCounters(workload=workload, stacks=names, counters=list(counters), reason=reason)
        for (workload, reason, counters), names in stacks.items()
    ]


def main_place(results: Results, workload: str, stack: str, against: str) -> str | None:
    """Return the end of "most of the extra time is ..." for `stack` against another, or None if that is not proven.

    The stack must surely be slower. The place must surely hold over half of the extra elapsed time on each busy CPU.
    The extra CPU time can exceed the elapsed time, so all other places together must also surely hold under half.
    """
    own, other = _Series(results, workload, stack), _Series(results, workload, against)
    if not own.kind or own.kind != other.kind:
        return None
    is_of_processes = own.kind[1] == "processes"
    if is_of_processes and _targets(results, workload, stack) != _targets(results, workload, against):
        # A process in a guest does not see what its hypervisor does for it.
        return None
    cpu: _Sum = {"user_time": 1, "system_time": 1}
    if not is_of_processes:
        # Most kernels count softirqs in a process's system time, but never in the machine's.
        cpu = {**cpu, "softirq_time": 1, "guest_time": 1}
    elapsed, busy = other.measurements(_ELAPSED), other.measurements(cpu)
    slower = _extra(own, other, _ELAPSED, _ELAPSED)
    if not (elapsed and busy and slower and _is_positive(slower, SLOWER_CONFIDENCE)):
        return None
    if elapsed.summary.mean <= 0 or 100 * slower.value < results.margin_pct * elapsed.summary.mean:
        return None
    busy_cpus = max(1, fmean(busy.values) / elapsed.summary.mean)
    half: _Sum = {"elapsed_time": busy_cpus / 2}
    everywhere: _Sum = {**cpu, "throttled_time": 1}
    for place in _places(own, other, cpu, is_of_processes):
        sides = (place.of_stack, place.of_other)
        # How far the place is above that half, and how far all other places together are below it.
        above = _extra(own, other, *(_minus(side, half) for side in sides))
        below = _extra(own, other, *(_minus(half, _minus(everywhere, side)) for side in sides))
        if above and below and _is_positive(above, SHARE_CONFIDENCE) and _is_positive(below, SHARE_CONFIDENCE):
            return place.phrase
    return None


def _places(own: _Series, other: _Series, cpu: _Sum, is_of_processes: bool) -> Iterator[_Place]:
    """Yield the places that can hold a stack's extra time. One that is a part of another comes before that."""

    def place(phrase: str, *counters: str) -> _Place:
        return _Place(phrase, dict.fromkeys(counters, 1), dict.fromkeys(counters, 1))

    if is_of_processes:
        yield place("in softirqs", "softirq_time")
        yield place("in the kernel", "system_time")
        yield place("in the program itself", "user_time")
        return
    yield place("waiting for the CPU quota", "throttled_time")
    if own.applies("guest_time"):
        yield place("in vhost's threads", "vhost_time")
        yield place("in QEMU's threads", "qemu_time")
        yield place("in the host's softirqs", "softirq_time")
        yield place("in the host's kernel", "system_time", "softirq_time")
        # A guest's time holds all the work that a stack on the host does as user and system time.
        yield _Place("inside the guest", {"guest_time": 1}, {"guest_time": 1} if other.applies("guest_time") else cpu)
    elif not other.applies("guest_time"):
        yield place("in softirqs", "softirq_time")
        yield place("in the kernel", "system_time", "softirq_time")
        # The machine's user time is also that of a runtime's own programs, such as a proxy or a sandbox's kernel.
        yield place("in user space", "user_time")


def _minus(first: _Sum, second: _Sum) -> _Sum:
    return {name: first.get(name, 0) - second.get(name, 0) for name in (*first, *second)}


def _extra(own: _Series, other: _Series, of_own: _Sum, of_other: _Sum) -> MeanDifference | None:
    """Return one series' sum of counters minus the other's, or None if they lack one or counted different things."""
    first, second = own.measurements(of_own), other.measurements(of_other)
    return difference(first, second) if first and second and own.kind == other.kind else None


def _is_positive(extra: MeanDifference, confidence: float) -> bool:
    """Whether a difference is surely above zero, by enough rounds or boots to tell."""
    has_enough = extra.degrees_of_freedom >= LEAST_TRIALS - 1 and not 0 < extra.boots < LEAST_BOOTS
    return has_enough and extra.lower_bound(confidence) > 0


def _interval_of_mean(measured: Measurements) -> tuple[float | None, float | None]:
    """Return the 95% interval on a counter's mean. If its trials ran in several boots, the boot is the unit."""
    values = measured.values
    samples = [one._replace(boot=f"{one.boot} {one.guest_boot}") for one in measured.samples]
    if len({one.boot for one in samples}) > 1 and (reduced := by_boot(samples, samples, is_paired=False)):
        values = [one.value for one in reduced.first]
    half_width = mean_half_width(summarize(values))
    if half_width is None:
        return None, None
    return max(measured.summary.mean - half_width, 0), measured.summary.mean + half_width


def _targets(results: Results, workload: str, stack: str) -> Sequence[str]:
    fields = results.stacks.get((workload, stack))
    return fields.targets if fields else ()


def _names_in(trial: CountedTrial) -> Iterator[str]:
    """Yield the names of the counters for which a trial has a value or a reason."""
    yield from trial.record["values"]
    for names in trial.record["not_measured"].values():
        yield from names
