"""Reads the results of a measured run, by matching the entries of its journal with the trials of its plan."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from statistics import fmean, median
from typing import Any

from ...common.errors import LabError
from ...model import flags
from ...model.flags import Flag
from ...model.journal import Entry
from ...model.plan import LINUX, LINUX_AFTER, Host, Stack
from ...model.round_counts import RoundCounts
from ...model.run_directory import RunDirectory
from ...model.samples import validate_samples
from ...model.timeline import Timeline
from ...monitor.metrics import is_monitored
from ...stats.overhead import validate_margin
from ..analysis.flags import spell_rounds
from ..model import CountedTrial, Failure, PlannedTrial, Results, TrialCounts, Unmeasured, series_name
from .kept_tries import KeptTries

# Workload, stack, round and stage.
_TrialKey = tuple[str, str, int, str]


def read_trials(run: RunDirectory, manifest: dict[str, Any]) -> Results:
    """Read the results of a measured run. `manifest` is the content of its run.json."""
    plan = manifest["plan"]
    counts = RoundCounts(manifest)
    workloads = {workload["name"]: dict(workload) for workload in plan["workloads"]}
    for machine, resized in plan.get("other_sizes", {}).items():
        for workload in resized:
            workloads[workload["name"]].setdefault("other_parameters", {})[machine] = workload["parameters"]
    position = {name: index for index, name in enumerate(workloads)}
    ordered = sorted(plan["series"], key=lambda series: position[series["workload"]])
    baselines = {(series["workload"], series["stack"]): series["baseline"] for series in ordered}
    planned = [
        (series["workload"], series["stack"], number, series["stage"])
        for series in ordered
        for number in range(1, counts.of(series["machine"], series["stage"], series["workload"]) + 1)
    ]
    journal = list(_numbered_entries(run))
    places = {entry["id"]: f"{run.journal.path}, line {number}" for number, entry in journal}
    _check_planned({entry["id"]: entry for __, entry in journal}.values(), set(planned), places)
    kept = KeptTries((entry for __, entry in journal), {name: one["headline"] for name, one in workloads.items()})
    outcomes = {_key(entry): entry for entry in kept.entries}
    lines = {id(entry): number for number, entry in journal}
    places |= {entry["id"]: f"{run.journal.path}, line {lines[id(entry)]}" for entry in kept.entries}
    entries = [outcomes[key] for key in planned if key in outcomes]
    succeeded = [entry for entry in entries if entry["status"] == "ok"]
    failures = [_failure(entry) for entry in entries if entry["status"] != "ok"]
    not_run = [
        PlannedTrial(workload=workload, stack=stack, round=number, stage=stage)
        for workload, stack, number, stage in planned
        if (workload, stack, number, stage) not in outcomes
    ]
    by_series: dict[tuple[str, str], list[Entry]] = {}
    for entry in succeeded:
        by_series.setdefault((entry["workload"], entry["stack"]), []).append(entry)
    mixed = _mixed_metrics(succeeded)
    return Results(
        samples=validate_samples(_records(places, succeeded, workloads, mixed, _only_of_slow_trials(by_series))),
        baselines=baselines,
        margin_pct=validate_margin(plan["margin_pct"]),
        headlines={name: workload["headline"] for name, workload in workloads.items()},
        scale=plan["scale"],
        planned_as_indicative=plan["indicative"],
        trials=TrialCounts(planned=len(planned), ok=len(succeeded), failed=len(failures), not_run=len(not_run)),
        failures=failures,
        not_run=not_run,
        flags=[
            *plan.get("flags", []),
            *manifest.get("flags", []),
            *(flag for entry in succeeded for flag in entry["flags"]),
            *mixed.values(),
            *_retried((entry for __, entry in journal), succeeded),
            *kept.flags(),
            *_split_rounds(succeeded),
            *_unbracketed(succeeded, plan["series"]),
        ],
        not_measured=_unmeasured(succeeded),
        repeats=kept.repeats,
        in_turns=list(dict.fromkeys(entry["workload"] for entry in succeeded if entry.get("took_turns"))),
        pilot=plan["rounds"] if plan.get("adaptive") else None,
        precision_pct=(plan.get("adaptive") or {}).get("precision_pct"),
        workloads=workloads,
        environments=manifest.get("environments", {}),
        hosts={name: Host.from_json(host) for name, host in plan.get("hosts", {}).items()},
        titles=plan.get("titles", {}),
        stacks={
            (item["workload"], item["stack"]): Stack.from_json(item["fields"]) for item in ordered if "fields" in item
        },
        seconds={
            key: fmean(trial.get("phases", {}).get("measure", 0) for trial in trials)
            for key, trials in by_series.items()
        },
        trial_seconds={key: median(entry["seconds"] for entry in trials) for key, trials in by_series.items()},
        first_trials={key: run.path / trials[0]["raw"] for key, trials in by_series.items()},
        counters={key: counted for key, trials in by_series.items() if (counted := _counted(trials))},
        timelines={key: found for key, trials in by_series.items() if (found := _timelines(trials, places))},
    )


def _timelines(entries: list[Entry], places: dict[str, str]) -> dict[int, Timeline]:
    """Return the timelines of one series' entries by round. Raises LabError for one that is damaged."""
    timelines = {entry["round"]: entry["timeline"] for entry in entries if "timeline" in entry}
    for entry in entries:
        if timeline := entry.get("timeline"):
            first = next(iter(timelines.values()))
            lengths = {
                len(first["intervals"]),
                len(timeline["intervals"]),
                len(timeline.get("cpus", first["intervals"])),
            }
            has_load = (
                timeline["interval"] > 0 and min((one["offered"] for one in timeline["intervals"]), default=0) > 0
            )
            is_alike = timeline.keys() == first.keys() and ("cpus" in timeline) == ("replicas" in timeline)
            if len(lengths) > 1 or not (has_load and is_alike):
                raise LabError(f"{places[entry['id']]}: the timeline of trial {entry['id']!r} is incomplete.")
    return timelines


def _counted(entries: list[Entry]) -> list[CountedTrial]:
    """Return the counters of those entries that have any."""
    return [
        CountedTrial(
            one["counters"], one["round"], one["stage"], one["machine"], one.get("boot"), one.get("guest_boot")
        )
        for one in entries
        if "counters" in one
    ]


def _numbered_entries(run: RunDirectory) -> Iterator[tuple[int, Entry]]:
    if not run.journal.path.is_file():
        raise LabError(f"{run.journal.path} is missing, and the report is made from it.")
    return run.journal.numbered()


def _key(entry: Entry) -> _TrialKey:
    return entry["workload"], entry["stack"], entry["round"], entry["stage"]


def _check_planned(entries: Iterable[Entry], planned: set[_TrialKey], places: dict[str, str]) -> None:
    """Raise LabError for a trial that is not in the plan, or that is in the journal under two ids.

    `entries` holds the last entry of each trial id, and `places` the file and line of that entry.
    """
    outcomes: dict[_TrialKey, Entry] = {}
    for entry in entries:
        key = _key(entry)
        if key not in planned or key in outcomes:
            cause = f"repeats trial {outcomes[key]['id']!r}" if key in outcomes else "is not in the plan in run.json"
            raise LabError(
                f"{places[entry['id']]}: trial {entry['id']!r} ({key[0]!r} on {key[1]!r}, round {key[2]!r}) {cause}."
            )
        outcomes[key] = entry


def _mixed_metrics(succeeded: list[Entry]) -> dict[tuple[str, str], Flag]:
    """A flag for each (workload, metric) whose trials differ in unit or direction.

    A user's benchmark may print another unit in one trial. The report then leaves out that metric, and does not fail.
    """
    kinds: dict[tuple[str, str], set[str]] = {}
    for entry in succeeded:
        for metric in entry["metrics"]:
            kinds.setdefault((entry["workload"], str(metric.get("metric"))), set()).add(
                f"{metric.get('unit')}, {metric.get('better')}"
            )
    detail = "{} is left out, since its trials differ in unit or direction: {}."
    return {
        key: flags.MIXED_UNITS.about(key[0], detail.format(key[1], "; ".join(sorted(variants))))
        for key, variants in kinds.items()
        if len(variants) > 1
    }


def _only_of_slow_trials(by_series: dict[tuple[str, str], list[Entry]]) -> set[tuple[str, str, str]]:
    """The (workload, stack, metric) of each metric that a trial lacks which was too short for the monitor.

    The stack's other trials are its slower ones, so their mean would be too high.
    """
    found = set()
    for series, entries in by_series.items():
        names = [{str(metric.get("metric")) for metric in entry["metrics"]} for entry in entries]
        monitored = set(filter(is_monitored, set.union(*names)))
        for entry, own in zip(entries, names, strict=True):
            if any(record.get("too_short") for record in entry.get("monitor", {}).values()):
                found |= {(*series, name) for name in monitored - own}
    return found


def _records(
    places: dict[str, str],
    succeeded: list[Entry],
    workloads: dict[str, dict[str, Any]],
    mixed: Container[object],
    partial: Container[object],
) -> Iterator[tuple[str, object]]:
    """Yield a record for each metric of each successful trial.

    A metric is left out if its (workload, metric) is in `mixed`, or its (workload, stack, metric) in `partial`.
    """
    for entry in succeeded:
        place = f"{places[entry['id']]}, trial {entry['id']!r}"
        trial = {
            "workload": entry["workload"],
            "stack": entry["stack"],
            "round": entry["round"],
            "stage": entry["stage"],
            "machine": entry["machine"],
            "suite": workloads[entry["workload"]]["suite"],
            "boot": entry.get("boot"),
            "guest_boot": entry.get("guest_boot"),
        }
        for metric in entry["metrics"]:
            workload, name = entry["workload"], str(metric.get("metric"))
            if (workload, name) not in mixed and (workload, entry["stack"], name) not in partial:
                yield place, metric | trial


def _failure(entry: Entry) -> Failure:
    return Failure(
        workload=entry["workload"],
        stack=entry["stack"],
        round=entry["round"],
        stage=entry["stage"],
        id=entry["id"],
        errors=entry["errors"],
        raw=entry["raw"],
    )


def _unmeasured(succeeded: list[Entry]) -> list[Unmeasured]:
    """Count the trials in which the monitor could not read a source, by host, source and reason."""
    counts = Counter(
        (host, source, reason)
        for entry in succeeded
        for host, record in entry.get("monitor", {}).items()
        for reason, sources in record["not_measured"].items()
        for source in sources
    )
    return [Unmeasured(host=key[0], source=key[1], reason=key[2], trials=count) for key, count in counts.items()]


def _retried(journal: Iterable[Entry], succeeded: list[Entry]) -> Iterator[Flag]:
    """Flag the series in which a trial succeeded only after it had failed.

    A stack that fails under stress, and is measured only when it does not fail, looks better than it is.
    """
    failed_before = {entry["id"] for entry in journal if entry["status"] != "ok"}
    rounds: dict[tuple[str, str], list[int]] = {}
    for entry in succeeded:
        if entry["attempts"] > 1 or entry["id"] in failed_before:
            rounds.setdefault((entry["workload"], entry["stack"]), []).append(entry["round"])
    for series, numbers in rounds.items():
        detail = f"In {spell_rounds(numbers)}, the trial succeeded only after it had failed."
        yield flags.RETRIED.about(series_name(*series), detail)


def _split_rounds(succeeded: list[Entry]) -> Iterator[Flag]:
    """Flag the workloads with a round of which some trials ran before a resume or a repeat, and some after it."""
    resumes: dict[tuple[str, str, str, int], set[tuple[int, int]]] = {}
    for entry in succeeded:
        key = (entry["workload"], entry["machine"], entry["stage"], entry["round"])
        resumes.setdefault(key, set()).add((entry["resumes"], entry.get("repeat", 0)))
    rounds: dict[str, list[int]] = {}
    for (workload, _machine, _stage, number), counts in resumes.items():
        if len(counts) > 1:
            rounds.setdefault(workload, []).append(number)
    for workload, numbers in rounds.items():
        detail = f"A resume or a repeat split {spell_rounds(numbers)}, so the paired trials did not run close together."
        yield flags.SPLIT_ROUND.about(workload, detail)


def _unbracketed(succeeded: list[Entry], series: list[dict[str, Any]]) -> Iterator[Flag]:
    """Flag the stages that were planned to run before LINUX_AFTER and after LINUX, and did not."""
    times: dict[str, dict[str, list[str]]] = {}
    for entry in succeeded:
        times.setdefault(entry["machine"], {}).setdefault(entry["stage"], []).append(entry["started"])
    for machine, stages in times.items():
        before = stages.pop(LINUX, [])
        after = stages.pop(LINUX_AFTER, [])
        is_planned = any((one["machine"], one["stage"]) == (machine, LINUX_AFTER) for one in series)
        if not is_planned:
            continue
        for stage, between in stages.items():
            if not (before and after) or min(between) < min(before) or max(between) > max(after):
                detail = f"The baselines did not run both before and after the stage {stage}, so its drift is unknown."
                yield flags.NOT_BRACKETED.about(machine, detail)
