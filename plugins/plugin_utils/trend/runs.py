"""Reads a run directory into the little that a trend needs of it, so that any number of runs fit in memory."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ..common.errors import LabError
from ..model.plan import NATIVE
from ..model.run_directory import RunDirectory
from ..report.analysis.corrections import Corrections
from ..report.build import read_results
from ..report.model import Results
from ..report.names import Names
from ..report.read.origin import RunStamp, read_origin
from ..report.render.warnings import warning_reasons
from ..stats.estimate import Estimate
from ..stats.overhead import Row
from ..stats.verdicts import is_withheld
from .setups import Setup, Setups

# Why a point is in no pooled figure.
Exclusion = Literal["failed_trials", "unfinished", "no_overhead", "withheld"]


class SeriesKey(NamedTuple):
    """Identifies a series, by the exact names."""

    workload: str
    metric: str
    stack: str
    baseline: str


class Labels(NamedTuple):
    """The names of a series' workload, stack and baseline, as a person would say them."""

    workload: str
    stack: str
    # Empty for the usual baseline, which is a native process on the bare metal of the stack's own machine.
    baseline: str


@dataclass(frozen=True, eq=False)
class Point:
    """What one run measured of one series. `row` and `setup` are None if it has no overhead."""

    run: RunStamp
    key: SeriesKey
    labels: Labels
    margin_pct: float
    row: Row | None
    setup: Setup | None
    # The slowdown with the error that the run's own rounds give it. That error is 0 if they give none.
    estimate: Estimate | None
    exclusion: Exclusion | None
    is_indicative: bool


@dataclass(frozen=True, eq=False)
class Run:
    """One run, and the directory that it was read from."""

    stamp: RunStamp
    path: Path
    experiment: str
    # A `copy` was made of a run for another baseline.
    source: Literal["measured", "copy", "imported"]
    # The id and the start of the first trial. They tell apart two runs that two controllers gave the same id.
    first_trial: tuple[str, str] | None
    # How often each value of a headline was measured, by workload, metric and stack. It shows a run's samples again in
    # an import that does not name it.
    values: dict[tuple[str, str, str], Counter[float]]
    warnings: list[str]
    points: list[Point]


class LeftOut(NamedTuple):
    """A directory that looks like a run, and is no part of the trend."""

    path: Path
    cause: Literal["damaged", "duplicate", "empty"]
    detail: str


def read_runs(paths: Iterable[Path]) -> tuple[list[Run], list[LeftOut]]:
    """Read the run directories, and return their runs and those directories that have nothing to give."""
    runs: list[Run] = []
    left_out = []
    # Most points have the same setup as many others, and share one copy of it.
    known_setups: dict[Setup, Setup] = {}
    for path in paths:
        directory = RunDirectory(path)
        try:
            if directory.manifest().get("plan", {}).get("questions"):
                continue
            found = list(_read(directory, known_setups))
        except LabError as error:
            left_out.append(LeftOut(path, "damaged", str(error)))
            continue
        except KeyError as error:
            left_out.append(LeftOut(path, "damaged", f"{path / 'run.json'} lacks {error}, or has it out of place."))
            continue
        if not found:
            left_out.append(LeftOut(path, "empty", "It compares no stack with a baseline."))
        runs += found
    return runs, left_out


def _read(directory: RunDirectory, known_setups: dict[Setup, Setup]) -> Iterator[Run]:
    """Yield the run of a directory. An import may hold the workloads of several, and then yields each."""
    manifest = directory.manifest()
    if "plan" in manifest and "imported" in manifest:
        raise LabError(f"{directory.path / 'run.json'} has both a plan and imported samples.")
    __, results = read_results(directory)
    origin = read_origin(directory, results)
    reader = _PointReader(results, Setups(manifest, results), known_setups)
    points: dict[RunStamp, list[Point]] = {}
    for key in reader.series():
        stamp = origin.run_of(key.workload, key.stack)
        points.setdefault(stamp, []).append(reader.point(stamp, key))
    first = next(iter(directory.journal), None)
    source: Literal["measured", "copy", "imported"] = "copy" if results.copy_of else "measured"
    for stamp, own in points.items():
        yield Run(
            stamp=stamp,
            path=directory.path,
            experiment=origin.experiment,
            source="imported" if "imported" in manifest else source,
            first_trial=(first["id"], first["started"]) if first else None,
            values={
                key: Counter(sample.value for sample in samples)
                for key, samples in results.headline_samples_by_series.items()
                if origin.run_of(key[0], key[2]) == stamp
            },
            warnings=warning_reasons(results.flags),
            points=own,
        )


class _PointReader:
    """Computes the points of one run from its samples, as its report does."""

    def __init__(self, results: Results, setups: Setups, known_setups: dict[Setup, Setup]) -> None:
        self._results = results
        self._setups = setups
        self._known_setups = known_setups
        self._names = Names(results)
        self._failed = {(trial["workload"], trial["stack"]) for trial in results.failures}
        self._rows: dict[SeriesKey, Row] = {
            SeriesKey(row["workload"], row["metric"], row["stack"], row["baseline"]): row
            for row in Corrections(results).rows
            if row["headline"]
        }

    def series(self) -> list[SeriesKey]:
        """Return the run's series, also those that were planned and have no samples."""
        headlines = self._results.headlines
        planned = [
            SeriesKey(workload, headlines[workload], stack, baseline)
            for (workload, stack), baseline in self._results.baselines.items()
            if workload in headlines
        ]
        context = {key[:2] for key, row in self._rows.items() if row["better"] == "none"}
        keys = dict.fromkeys([*planned, *self._rows])
        return [key for key in keys if key.stack != key.baseline and key[:2] not in context]

    def point(self, run: RunStamp, key: SeriesKey) -> Point:
        """Return what the run measured of one of its series."""
        row = self._rows.get(key)
        setup = estimate = None
        if row and row["slowdown"] and row["overhead_pct"] is not None:
            setup = self._setups.of(row)
            setup = self._known_setups.setdefault(setup, setup)
            estimate = Estimate.of_row(row, self._results.pilot) or Estimate(math.log(row["slowdown"]), 0, 1)
        else:
            row = None
        return Point(
            run=run,
            key=key,
            labels=Labels(
                self._names.workload(key.workload, key.metric),
                self._names.stack(key.workload, key.stack),
                "" if self._has_usual_baseline(key) else self._names.stack_in_sentence(key.workload, key.baseline),
            ),
            margin_pct=self._results.margin_pct,
            row=row,
            setup=setup,
            estimate=estimate,
            exclusion=self._exclusion(key, row),
            is_indicative=row is not None and self._setups.is_indicative(row),
        )

    def _has_usual_baseline(self, key: SeriesKey) -> bool:
        stack, baseline = (self._results.stacks.get((key.workload, name)) for name in (key.stack, key.baseline))
        if not (stack and baseline) or baseline.runtime != NATIVE or self._results.copy_of:
            return False
        host = self._results.hosts[baseline.target]
        return not host.is_guest and host.machine == self._results.hosts[stack.target].machine

    def _exclusion(self, key: SeriesKey, row: Row | None) -> Exclusion | None:
        sides = {(key.workload, key.stack), (key.workload, key.baseline)}
        if sides & self._failed:
            # A trial that reaches its time limit fails, so the trials that remain can be the faster ones.
            return "failed_trials"
        if sides & self._results.incomplete:
            return "unfinished"
        if row is None:
            return "no_overhead"
        return "withheld" if is_withheld(row) else None
