"""The findings: the plain sentences with which a report begins.

They name a number, a bound or a winner only if its comparison has a definite verdict.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypedDict

from ...common.number_format import readable_interval, readable_number, readable_percent
from ...common.prose import counted
from ...common.units import approximate_duration
from ...stats.boots import LEAST_BOOTS
from ...stats.overhead import Row
from ...stats.verdicts import EQUIVALENT_MIN_ROUNDS, has_verdict, is_withheld
from ..model import Results
from ..names import Names, suite_name
from .causes import Cause
from .choice_findings import ChoiceWriter
from .choices import choices
from .counters import main_place
from .layer_findings import chain_finding, nesting_finding
from .layers import CostBreakdown, Nesting
from .saturation import Saturation
from .scaling import Scaling
from .scaling_findings import scaling_findings
from .suites import SuiteRank
from .time_to_verdict import RoundsNeeded, more_seconds, rounds_needed
from .wording import distance_from_zero_pct, overhead_text, verdict_counts

_LISTED = 3
_SUITES_LISTED = 8


class Finding(TypedDict):
    """The text of one finding. `subject` is the words at its start that name its choice, or is empty.

    `kind` is unsure, choice, chain, nesting, saturation, scaling, cpu_time, tally, best or chance.
    """

    kind: str
    subject: str
    text: str


class Analyses(NamedTuple):
    """The parts of a report that its findings are drawn from."""

    rows: list[Row]
    headline_rows: list[Row]
    layers: list[CostBreakdown]
    nesting: list[Nesting]
    placements: list[CostBreakdown]
    saturation: list[Saturation]
    suites: list[SuiteRank]
    causes: list[Cause]
    scaling: list[Scaling]


def findings(results: Results, analyses: Analyses) -> list[Finding]:
    """All findings of a run, in the order in which the report shows them."""
    names, rows = Names(results), analyses.rows
    compared = [
        row for row in analyses.headline_rows if row["stack"] != row["baseline"] and row["overhead_pct"] is not None
    ]
    advice = _what_would_settle(results, analyses.headline_rows, compared)
    is_unsure = not any(has_verdict(row) for row in compared)
    breakdowns = [*analyses.placements, *analyses.layers]
    all_choices = choices(results, analyses.headline_rows, breakdowns)
    writer = ChoiceWriter(results, all_choices, analyses.causes, partial(main_place, results))
    found = [Finding(kind="choice", subject=subject, text=text) for subject, text in writer.findings()]
    kinds = {
        "chain": chain_finding(results, names, analyses.layers),
        "nesting": nesting_finding(names, analyses.nesting),
        "saturation": _saturation(names, analyses.saturation),
        "scaling": scaling_findings(names, analyses.scaling),
        "cpu_time": _hidden_costs(results, names, rows, compared),
        "tally": _tally(results, compared, _count_impossible(results, rows), None if is_unsure else advice),
        "best": _best(names, analyses.suites),
        "chance": _chance(compared),
    }
    found += [Finding(kind=kind, subject="", text=text) for kind, texts in kinds.items() for text in texts]
    if is_unsure and compared:
        others = [*rows, *(factor for breakdown in breakdowns for factor in breakdown["factors"]), *analyses.nesting]
        is_anything_sure = any(map(has_verdict, others)) or any(one["kind"] in ("best", "saturation") for one in found)
        opening = "No headline is sure" if is_anything_sure else "Nothing is sure"
        found.insert(0, Finding(kind="unsure", subject="", text=f"{opening}, and {advice}."))
    return found


def _what_would_settle(results: Results, headline_rows: list[Row], compared: list[Row]) -> str:
    """A clause that says how many rounds it would take to give the inconclusive headlines a verdict."""
    unit = "rounds" if results.trials else "samples of each stack"
    if needs := rounds_needed(results, headline_rows):
        typical = needs[(len(needs) - 1) // 2]
        most = needs[-1]
        text = f"at this noise a sure answer would take about {typical.needed} {unit} in place of {typical.rounds}"
        text += f" ({_extra_time(results, typical)})"
        if most.needed > typical.needed:
            text += (
                f" for half of the open comparisons, and {most.needed} ({_extra_time(results, most)}) for the noisiest"
            )
        return text
    if any(row["reason"] == "few_boots" for row in compared):
        return f"a sure answer across two kernels would take at least {LEAST_BOOTS} boots of each"
    if any(map(is_withheld, compared)):
        return "more rounds would not give a verdict where it is withheld"
    if any(row["reason"] == "outlier" for row in compared):
        return "a sure answer would take a new run, at least as long, in which no trial is an outlier"
    rounds = min((row["n_pairs"] or row["n"] for row in compared), default=1)
    if rounds == 1:
        longer = _extra_time(results, RoundsNeeded(rounds, EQUIVALENT_MIN_ROUNDS))
        return (
            f"since one sample shows no noise, a sure answer may take {EQUIVALENT_MIN_ROUNDS} {unit} or more ({longer})"
        )
    return f"no number of {unit} promises a sure answer with a margin of {results.margin_pct:g}%"


def _extra_time(results: Results, need: RoundsNeeded) -> str:
    """How much longer a run with the needed rounds would take: as a duration if that is known, or else as a factor."""
    if seconds := more_seconds(results, need.needed):
        return f"{approximate_duration(seconds)} longer"
    return f"{readable_number(need.needed / need.rounds)} times as long"


def _saturation(names: Names, saturations: list[Saturation]) -> Iterator[str]:
    """Sentences on the number of instances at which a stack's total stops growing."""
    sure = [saturation for saturation in saturations if saturation["verdict"] != "inconclusive"]
    for saturation in sure[:_LISTED]:
        title = names.workload_in_sentence(saturation["workload"], saturation["metric"])
        text = f"For {title}, the total of {names.stack_in_sentence(saturation['workload'], saturation['stack'])}"
        count = counted(saturation["instances"], "instance")
        if saturation["per_target"] != saturation["instances"]:
            count += f" ({readable_number(saturation['per_target'])} to a target)"
        if saturation["verdict"] == "growing":
            yield f"{text} still grows at {count}, the most that ran."
        else:
            yield f"{text} stops growing past {count}."
    if sure and (rest := len(saturations) - len(sure[:_LISTED])):
        yield f"The table of instances has {rest} more."


def _hidden_costs(results: Results, names: Names, rows: list[Row], compared: list[Row]) -> Iterator[str]:
    """Sentences on the clearest costs in CPU time of stacks whose headline shows no cost."""
    without_cost = {(row["workload"], row["stack"]) for row in compared if row["verdict"] != "worse"}
    hidden = [
        row
        for row in rows
        if results.is_second_headline(row["workload"], row["metric"])
        and row["verdict"] == "worse"
        and (row["workload"], row["stack"]) in without_cost
    ]
    for row in sorted(hidden, key=distance_from_zero_pct, reverse=True)[:_LISTED]:
        title = names.workload_in_sentence(row["workload"], row["metric"])
        stack, baseline = (names.stack_in_sentence(row["workload"], name) for name in (row["stack"], row["baseline"]))
        yield (
            f"For {title}, {stack} is not shown to be slower than {baseline}, but the same work costs "
            f"its machine {overhead_text(row)} in CPU time."
        )


def _count_impossible(results: Results, rows: list[Row]) -> int:
    """The number of headline comparisons that have no overhead."""
    lacking = {series for series, baseline in results.baselines.items() if series[1] != baseline}
    lacking -= {(row["workload"], row["stack"]) for row in rows}
    return len(lacking) + sum(
        row["verdict"] == "inconclusive"
        and row["overhead_pct"] is None
        and results.is_headline(row["workload"], row["metric"])
        for row in rows
    )


def _tally(results: Results, compared: list[Row], impossible: int, advice: str | None) -> Iterator[str]:
    """The sentence that counts the headline comparisons by their verdicts."""
    if not compared:
        yield "No stack has an overhead: none could be compared with its baseline."
        return
    text = f"Of {counted(len(compared), 'headline comparison')}, {verdict_counts(compared, results.margin_pct)}."
    if not all(has_verdict(row) for row in compared):
        text += " An inconclusive one may hide a large cost"
        text += f", and {advice}." if advice else "."
    if impossible:
        text += f" {impossible} more could not be made: samples are missing, or a mean is zero or less."
    yield text


def _best(names: Names, ranks: list[SuiteRank]) -> Iterator[str]:
    """A sentence on the winner of each ranking in which every other stack is shown to cost more."""
    groups = [list(group) for __, group in itertools.groupby(ranks, lambda rank: rank["group"])]
    winners = [best for best, *others in groups if others and not any(rank["may_be_best"] for rank in others)]
    for best in winners[:_SUITES_LISTED]:
        scope = [f"for {suite_name(best['suite'])}"] if best["suite"] else []
        if best["metrics"] < best["of_metrics"]:
            scope.append(f"on {best['metrics']} of {best['of_metrics']} headlines")
        stack, baseline = (names.stack_in_sentence(None, name) for name in (best["stack"], best["baseline"]))
        text = ", ".join([*scope, f"the cheapest stack against {baseline} is {stack}"])
        interval = readable_interval(best["ci_low_pct"], best["ci_high_pct"])
        if interval and best["inconclusive_metrics"] == 0:
            text += f", at {readable_percent(100 * (best['geomean_slowdown'] - 1))} ({interval})"
        yield f"{text[0].upper()}{text[1:]}."
    if len(winners) > _SUITES_LISTED:
        yield f"The table of suites has {len(winners) - _SUITES_LISTED} more rankings."


def _chance(compared: list[Row]) -> Iterator[str]:
    """The sentence that counts the intervals that exclude zero, and that chance could still explain."""
    if count := sum(row["reason"] == "chance" for row in compared):
        intervals = "1 interval excludes zero and has" if count == 1 else f"{count} intervals exclude zero and have"
        yield f"{intervals} no verdict: among {len(compared)} headline comparisons, chance can do as much."
