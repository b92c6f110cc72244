"""What a report says first, in plain sentences. A figure, a bound or a winner is named only if it has a verdict."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TypedDict

from ...common.units import approximate_duration
from ...stats.overhead import Row
from ...stats.verdicts import EQUIVALENT_MIN_ROUNDS, has_verdict
from ..model import Results
from ..number_format import readable_interval, readable_number, readable_percent
from .layer_findings import chain_finding, layer_findings, nesting_finding, placement_findings
from .layers import Nesting, Split
from .saturation import Saturation
from .suites import Standing
from .time_to_verdict import Need, more_seconds, needs
from .wording import counted, least_distance_pct, overhead_figure, verdict_counts

_LISTED = 3
_SUITES_LISTED = 8


class Finding(TypedDict):
    """kind is unsure, placement, saturation, layers, chain, cost, gain, tally, nesting, best or chance."""

    kind: str
    text: str


def findings(
    results: Results,
    rows: list[Row],
    splits: list[Split],
    nestings: list[Nesting],
    standings: list[Standing],
    placements: list[Split],
    saturations: list[Saturation],
) -> list[Finding]:
    leading = [row for row in rows if row["better"] != "none" and results.leads(row["workload"], row["metric"])]
    compared = [row for row in leading if row["stack"] != row["baseline"] and row["overhead_pct"] is not None]
    outlook = _outlook(results, leading, compared)
    is_unsure = not any(has_verdict(row) for row in compared)
    kinds = {
        "placement": placement_findings(results, placements),
        "saturation": _saturation(results, saturations),
        "layers": layer_findings(results, splits),
        "chain": chain_finding(results, splits),
        "cost": _extremes(results, compared, "worse", _LISTED),
        "gain": _extremes(results, compared, "better", 1),
        "tally": _tally(results, compared, _impossible(results, rows), None if is_unsure else outlook),
        "nesting": nesting_finding(nestings),
        "best": _best(standings),
        "chance": _chance(compared),
    }
    found = [Finding(kind=kind, text=text) for kind, texts in kinds.items() for text in texts]
    if is_unsure and compared:
        others = [*rows, *(factor for split in (*splits, *placements) for factor in split["factors"]), *nestings]
        is_anything_sure = any(map(has_verdict, others)) or any(one["kind"] in ("best", "saturation") for one in found)
        opening = "No headline is sure" if is_anything_sure else "Nothing is sure"
        found.insert(0, Finding(kind="unsure", text=f"{opening}, and {outlook}."))
    return found


def _outlook(results: Results, leading: list[Row], compared: list[Row]) -> str:
    """What it would take to settle the inconclusive headlines, as a clause."""
    unit = "rounds" if results.trials else "samples of each stack"
    if found := needs(results, leading):
        typical, most = found[(len(found) - 1) // 2], found[-1]
        text = f"at this noise a sure answer would take about {typical.needed} {unit} in place of {typical.rounds}"
        text += f" ({_longer(results, typical)})"
        if most.needed > typical.needed:
            text += f" for half of the open comparisons, and {most.needed} ({_longer(results, most)}) for the noisiest"
        return text
    if any(row["reason"] == "outlier" for row in compared):
        return "a sure answer would take a new run, at least as long, in which no trial is an outlier"
    rounds = min((row["n_pairs"] or row["n"] for row in compared), default=1)
    if rounds == 1:
        longer = _longer(results, Need(rounds, EQUIVALENT_MIN_ROUNDS))
        return (
            f"since one sample shows no noise, a sure answer may take {EQUIVALENT_MIN_ROUNDS} {unit} or more ({longer})"
        )
    return f"no number of {unit} promises a sure answer with a margin of {results.margin_pct:g}%"


def _longer(results: Results, need: Need) -> str:
    if seconds := more_seconds(results, need.needed):
        return f"{approximate_duration(seconds)} longer"
    return f"{readable_number(need.needed / need.rounds)} times as long"


def _saturation(results: Results, saturations: list[Saturation]) -> Iterator[str]:
    sure = [one for one in saturations if one["verdict"] != "inconclusive"]
    for one in sure[:_LISTED]:
        text = f"On {results.short_title(one['workload'], one['metric'])}, the total of {one['stack']}"
        count = counted(one["instances"], "instance")
        if one["per_target"] != one["instances"]:
            count += f" ({readable_number(one['per_target'])} to a target)"
        if one["verdict"] == "growing":
            yield f"{text} still grows at {count}, the most that ran."
        else:
            yield f"{text} stops growing past {count}."
    if sure and (rest := len(saturations) - len(sure[:_LISTED])):
        yield f"The table of instances has {rest} more."


def _extremes(results: Results, compared: list[Row], verdict: str, count: int) -> Iterator[str]:
    """The surest rows with that verdict, each of another workload."""
    surest: dict[str, Row] = {}
    for row in sorted((row for row in compared if row["verdict"] == verdict), key=least_distance_pct, reverse=True):
        surest.setdefault(row["workload"], row)
    for row in itertools.islice(surest.values(), count):
        what = "costs" if verdict == "worse" else "is better, at"
        title = results.short_title(row["workload"], row["metric"])
        yield f"On {title}, {row['stack']} {what} {overhead_figure(row)} against {row['baseline']}."


def _impossible(results: Results, rows: list[Row]) -> int:
    """The number of headline comparisons that have no overhead."""
    lacking = {series for series, baseline in results.baselines.items() if series[1] != baseline}
    lacking -= {(row["workload"], row["stack"]) for row in rows}
    return len(lacking) + sum(
        row["verdict"] == "inconclusive"
        and row["overhead_pct"] is None
        and results.leads(row["workload"], row["metric"])
        for row in rows
    )


def _tally(results: Results, compared: list[Row], impossible: int, outlook: str | None) -> Iterator[str]:
    if not compared:
        yield "No stack has an overhead: none could be compared with its baseline."
        return
    text = f"Of {counted(len(compared), 'headline comparison')}, {verdict_counts(compared, results.margin_pct)}."
    if not all(has_verdict(row) for row in compared):
        text += " An inconclusive one may hide a large cost"
        text += f", and {outlook}." if outlook else "."
    if impossible:
        text += f" {impossible} more could not be made: samples are missing, or a mean is zero or less."
    yield text


def _best(standings: list[Standing]) -> Iterator[str]:
    """The winner of each ranking in which every other stack is shown to cost more."""
    groups = [list(group) for __, group in itertools.groupby(standings, lambda one: one["group"])]
    winners = [best for best, *others in groups if others and not any(one["may_be_best"] for one in others)]
    for best in winners[:_SUITES_LISTED]:
        scope = [f"for {best['suite']}"] if best["suite"] else []
        if best["metrics"] < best["of_metrics"]:
            scope.append(f"on {best['metrics']} of {best['of_metrics']} headlines")
        text = ", ".join([*scope, f"the cheapest stack against {best['baseline']} is {best['stack']}"])
        interval = readable_interval(best["ci_low_pct"], best["ci_high_pct"])
        if interval and best["inconclusive_metrics"] == 0:
            text += f", at {readable_percent(100 * (best['geomean_slowdown'] - 1))} ({interval})"
        yield f"{text[0].upper()}{text[1:]}."
    if len(winners) > _SUITES_LISTED:
        yield f"The table of suites has {len(winners) - _SUITES_LISTED} more rankings."


def _chance(compared: list[Row]) -> Iterator[str]:
    if count := sum(row["reason"] == "chance" for row in compared):
        intervals = "1 interval excludes zero and has" if count == 1 else f"{count} intervals exclude zero and have"
        yield f"{intervals} no verdict: among {len(compared)} headline comparisons, chance can do as much."
