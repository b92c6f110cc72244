"""Flags that follow from the samples themselves, such as too few rounds or an outlier."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from ...model import flags
from ...model.flags import ENOUGH_ROUNDS, Flag, FlagType
from ...model.plan import LINUX_AFTER
from ...stats.boots import LEAST_BOOTS
from ...stats.intervals import outliers
from ...stats.overhead import Row, by_metric
from ...stats.verdicts import shows_difference
from ..model import Results, series_name
from .drift import Drift

_LISTED = 5

_DETAILS = {
    flags.NO_BASELINE: "The overhead in {metrics} is unknown, because the baseline has no samples to compare with.",
    flags.NO_RATIO: "The overhead in {metrics} is unknown, because a mean is zero, negative or out of range.",
    flags.UNPAIRED: "No round is shared with the baseline, so any drift between them counts as overhead.",
    flags.INCOMPLETE_PAIRS: "Some samples have no partner. The overhead uses whole pairs only, the means all samples.",
}


def derive_flags(results: Results, rows: list[Row], drift: list[Drift]) -> list[Flag]:
    """All flags that this module can raise for these results."""
    compared = [
        row for row in rows if row["better"] != "none" and results.is_benchmark_metric(row["workload"], row["metric"])
    ]
    return [
        *_imported(results),
        *_indicative(results, compared),
        *_weak_comparisons(results, compared),
        *_partly_monitored(results, rows),
        *_drifts(results, drift),
        *_outliers(results),
        *_similar_names(rows),
    ]


def spell_rounds(numbers: Iterable[int]) -> str:
    """List the numbers of rounds, as in "round 2" and "rounds 1-3, 5"."""
    ordered = sorted(set(numbers))
    spans: list[list[int]] = []
    for number in ordered:
        if spans and number == spans[-1][1] + 1:
            spans[-1][1] = number
        else:
            spans.append([number, number])
    words = [str(first) if first == last else f"{first}-{last}" for first, last in spans]
    return f"round{'s' if len(ordered) > 1 else ''} {shortened(words)}"


def shortened(words: list[str], limit: int = _LISTED, separator: str = ", ") -> str:
    """Join the first `limit` words and count the rest, as in "a, b and 3 more"."""
    rest = f" and {len(words) - limit} more" if len(words) > limit else ""
    return separator.join(words[:limit]) + rest


def _imported(results: Results) -> Iterator[Flag]:
    if results.trials is None:
        detail = (
            "The samples were imported, so the conditions of their measurement are unknown: "
            "nothing was checked of the machine, its load, the stacks or the order of the trials."
        )
        yield flags.UNKNOWN_CONDITIONS.about("run", detail)


def _indicative(results: Results, rows: list[Row]) -> Iterator[Flag]:
    """Flag a run that is too small to publish."""
    reasons = []
    if results.scale == "smoke":
        reasons.append("the workloads were shrunk to smoke scale")
    elif results.planned_as_indicative:
        reasons.append("the experiment is marked indicative")
    fewest = min((row["n_pairs"] or row["n"] for row in rows), default=0)
    if fewest < ENOUGH_ROUNDS:
        counted = "rounds" if results.trials else "samples"
        reasons.append(f"results rest on fewer than {ENOUGH_ROUNDS} {counted} (the fewest is {fewest})")
    if reasons:
        yield flags.INDICATIVE.about("run", f"Not for publication: {', and '.join(reasons)}.")


def _weak_comparisons(results: Results, rows: list[Row]) -> Iterator[Flag]:
    """Flag the comparisons that lack a baseline, a ratio or pairs."""
    counts = {(row["workload"], row["metric"], row["stack"]): row["n"] for row in rows}
    # Only baselines are repeated after other stages, so those samples are not expected to have partners.
    repeats = Counter((one.workload, one.metric, one.stack) for one in results.samples if one.stage == LINUX_AFTER)
    affected: dict[tuple[FlagType, str], list[str]] = {}
    for row in rows:
        if row["stack"] == row["baseline"]:
            continue
        keys = [(row["workload"], row["metric"], stack) for stack in (row["stack"], row["baseline"])]
        pairable = max(counts.get(key, 0) - repeats[key] for key in keys)
        for flag_type in _weaknesses(row, keys[1] in counts, pairable):
            affected.setdefault((flag_type, series_name(row["workload"], row["stack"])), []).append(row["metric"])
    for (flag_type, series), metrics in affected.items():
        yield flag_type.about(series, _DETAILS[flag_type].format(metrics=shortened(metrics)))


def _weaknesses(row: Row, has_baseline: bool, pairable: int) -> Iterator[FlagType]:
    """The flags for one row. `pairable` is the number of pairs that it would have if none were missing."""
    if not has_baseline:
        yield flags.NO_BASELINE
    elif row["overhead_pct"] is None:
        yield flags.NO_RATIO
    elif not row["n_pairs"] and row["n_boots"] < LEAST_BOOTS:
        yield flags.UNPAIRED
    elif 0 < row["n_pairs"] < pairable:
        yield flags.INCOMPLETE_PAIRS


def _partly_monitored(results: Results, rows: list[Row]) -> Iterator[Flag]:
    """Flag the series in which only some trials have one of the monitor's compared metrics."""
    for row in rows:
        if row["better"] != "none" and results.is_partly_monitored(row["workload"], row["metric"], row["stack"]):
            detail = "Some trials lack a metric of the monitor's. It may be biased, and has no verdict."
            yield flags.PARTLY_MONITORED.about(series_name(row["workload"], row["stack"]), detail)


def headline_drifts(results: Results, drift: list[Drift]) -> list[Drift]:
    """The rows of `drift` that are about a headline metric, or about a workload that names no headline."""
    return [row for row in drift if results.headlines.get(row["workload"], row["metric"]) == row["metric"]]


def _drifts(results: Results, drift: list[Drift]) -> Iterator[Flag]:
    """Flag the baselines that drifted.

    A warning needs less proof than a verdict, so an interval that excludes zero is enough.
    """
    for row in headline_drifts(results, drift):
        if not (shows_difference(row) or row["reason"] == "chance"):
            continue
        drift_pct = row["drift_pct"] or 0
        detail = (
            f"Its {row['metric']} was {abs(drift_pct):.1f}% {'worse' if drift_pct > 0 else 'better'} after the other "
            "stages than before them. Their overheads are uncertain by about as much, beyond their intervals."
        )
        yield flags.DRIFT.about(series_name(row["workload"], row["stack"]), detail)


def _outliers(results: Results) -> Iterator[Flag]:
    """Flag the series that have a sample far from their others."""
    found: dict[tuple[str, str], list[str]] = {}
    samples = [
        sample
        for sample in results.samples
        if sample.better != "none" and results.is_benchmark_metric(sample.workload, sample.metric)
    ]
    for stacks in by_metric(samples):
        for measurements in stacks.values():
            median = measurements.summary.median
            for position in outliers([sample.value for sample in measurements.samples]):
                sample = measurements.samples[position]
                when = "" if sample.round is None else f" in round {sample.round}"
                size = f"{sample.value / median:.3g} times its median" if median > 0 else f"{sample.value:g}"
                found.setdefault((sample.workload, sample.stack), []).append(f"{sample.metric} is {size}{when}")
    for series, spikes in found.items():
        detail = f"Far from the other samples, and kept: {shortened(spikes, separator='; ')}."
        yield flags.OUTLIER.about(series_name(*series), detail)


def _similar_names(rows: list[Row]) -> Iterator[Flag]:
    """Flag names that differ only in case, spacing or invisible characters.

    A typing error in one name takes that sample out of its series. This is only a flag because the difference may be
    meant, as with `1m` and `1M`.
    """
    spellings: dict[tuple[str, str], str] = {}
    for row in rows:
        for field in ("workload", "metric", "stack"):
            name = row[field]
            folded = "".join(unicodedata.normalize("NFKC", name).casefold().split())
            first = spellings.setdefault((field, "".join(filter(str.isprintable, folded)).rstrip(".")), name)
            if first != name:
                detail = f"The {field}s {first!a} and {name!a} look alike, and count as two."
                yield flags.SIMILAR_NAMES.about(first, detail)
