"""What a report says first, in plain sentences."""

from __future__ import annotations

import itertools
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypedDict

from ..overhead import Row
from ..statistics import CONFIDENCE
from .flags import shortened
from .layers import Factor, Nesting, Split
from .model import Results
from .quantities import readable_interval, readable_number, readable_percent
from .saturation import Saturation
from .suites import Standing

_LISTED = 3
_SUITES_LISTED = 8
_LAYER_WORDS = {"hypervisor": "the hypervisor", "container": "the container", "variant": "the storage or network"}
_LAYER_WORDS |= {"limits": "a limit or an engine's argument"}

_STEP_WORDS = {"same_machine": "to another node of the machine", "other_machine": "on to another machine"}


class Finding(TypedDict):
    """kind is placement, saturation, layers, chain, cost, gain, tally, nesting, best or chance."""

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
    compared = [row for row in rows if row["stack"] != row["baseline"] and row["overhead_pct"] is not None]
    leading = [row for row in compared if results.leads(row["workload"], row["metric"])]
    kinds = {
        "placement": _placement(results, placements),
        "saturation": _saturation(results, saturations),
        "layers": _layers(results, splits),
        "chain": _chain(results, splits),
        "cost": _extremes(results, leading, "worse", _LISTED),
        "gain": _extremes(results, leading, "better", 1),
        "tally": _tally(results, leading, _impossible(results, rows)),
        "nesting": _nesting(nestings),
        "best": _best(standings),
        "chance": _chance(leading, compared),
    }
    return [Finding(kind=kind, text=text) for kind, texts in kinds.items() for text in texts]


def _layer_name(factor: Factor) -> str:
    return " and ".join(_LAYER_WORDS[layer] for layer in factor["layer"].split("+"))


def _figure(of: Row | Factor) -> str:
    interval = readable_interval(of["ci_low_pct"], of["ci_high_pct"]) or "no interval"
    return f"{readable_percent(of['overhead_pct'] or 0)} ({interval})"


def _placement(results: Results, splits: list[Split]) -> Iterator[str]:
    for placement, words in _STEP_WORDS.items():
        steps = [(split, factor) for split in splits for factor in split["factors"] if factor["layer"] == placement]
        yield from _typical_and_most(results, f"Moving the client's pod {words}", steps)


def _saturation(results: Results, saturations: list[Saturation]) -> Iterator[str]:
    for one in saturations[:_LISTED]:
        text = f"On {results.short_title(one['workload'], one['metric'])}, the total of {one['stack']} "
        count = _count(one["instances"], "instance")
        count += f" ({readable_number(one['per_target'])} to a target)" * (one["per_target"] != one["instances"])
        if one["verdict"] == "growing":
            yield f"{text}still grows at {count}, the most that ran."
        elif one["verdict"] == "flat":
            yield f"{text}stops growing past {count}."
        else:
            hidden = "any gain" if one["most_gain_pct"] is None else f"a gain of {one['most_gain_pct']:.0f}%"
            yield f"{text}is not shown to grow past {count}, but the noise could hide {hidden}."
    if len(saturations) > _LISTED:
        yield f"The table of instances has {len(saturations) - _LISTED} more."


def _typical_and_most(results: Results, subject: str, links: list[tuple[Split, Factor]]) -> Iterator[str]:
    if not links:
        return
    split, most = max(links, key=lambda link: link[1]["slowdown"])
    # A run may lack the placement between, and the step is then a longer one.
    against = f" against {most['against']}" * (most["layer"] in _STEP_WORDS)
    where = f"{most['stack']}{against} on {results.short_title(split['workload'], split['metric'])}"
    median = readable_percent(statistics.median(factor["overhead_pct"] for __, factor in links))
    spread = f"{median} at the median of {len(links)} cases, and at most " * (len(links) > 1)
    yield f"{subject} costs {spread}{_figure(most)}, with {where}."


def _layers(results: Results, splits: list[Split]) -> Iterator[str]:
    """Each layer over all of its links. Many chains share one."""
    layers: dict[str, dict[tuple[str, str], tuple[Split, Factor]]] = {layer: {} for layer in _LAYER_WORDS}
    for split in splits:
        for factor in (factor for factor in split["factors"] if factor["layer"] in layers):
            layers[factor["layer"]].setdefault((split["workload"], factor["stack"]), (split, factor))
    for layer, links in layers.items():
        yield from _typical_and_most(results, _LAYER_WORDS[layer].capitalize(), list(links.values()))


def _chain(results: Results, splits: list[Split]) -> Iterator[str]:
    """The costliest of the longest chains that start with a hypervisor."""
    chains = (split for split in splits if len(split["factors"]) > 1 and "hypervisor" in split["factors"][0]["layer"])
    if split := max(chains, key=lambda split: (len(split["factors"]), split["total"]["slowdown"]), default=None):
        parts = _listed([f"{_layer_name(one)} {readable_percent(one['overhead_pct'])}" for one in split["factors"]])
        title = results.short_title(split["workload"], split["metric"])
        yield f"On {title}, {split['stack']} costs {_figure(split['total'])} over metal: {parts}."


def _extremes(results: Results, leading: list[Row], verdict: str, count: int) -> Iterator[str]:
    """By the end of the interval that is nearest to zero, so that noise does not make the news."""
    found = [row for row in leading if row["verdict"] == verdict]
    found.sort(key=lambda row: min(abs(row["ci_low_pct"] or 0), abs(row["ci_high_pct"] or 0)))
    surest: dict[str, Row] = {}
    for row in reversed(found):
        surest.setdefault(row["workload"], row)
    for row in itertools.islice(surest.values(), count):
        what = "costs" if verdict == "worse" else "is better, at"
        title = results.short_title(row["workload"], row["metric"])
        yield f"On {title}, {row['stack']} {what} {_figure(row)} against {row['baseline']}."


def _impossible(results: Results, rows: list[Row]) -> int:
    """The headline comparisons that have no overhead."""
    lacking = {series for series, baseline in results.baselines.items() if series[1] != baseline}
    lacking -= {(row["workload"], row["stack"]) for row in rows}
    return len(lacking) + sum(
        row["verdict"] == "inconclusive"
        and row["overhead_pct"] is None
        and results.leads(row["workload"], row["metric"])
        for row in rows
    )


def _tally(results: Results, leading: list[Row], impossible: int) -> Iterator[str]:
    counts = Counter("none" if row["ci_low_pct"] is None else str(row["verdict"]) for row in leading)
    words = {
        "worse": "worse",
        "better": "better",
        "equivalent": f"within {results.margin_pct:g}% of the baseline",
        "inconclusive": "too noisy to tell",
        "none": "without an interval",
    }
    parts = [f"{counts[verdict]} {'is' if counts[verdict] == 1 else 'are'} {text}" for verdict, text in words.items()]
    parts = [part for part in parts if not part.startswith("0 ")]
    if not parts:
        yield "No stack has an overhead: none could be compared with its baseline."
        return
    text = f"Of {_count(len(leading), 'headline comparison')}, {_listed(parts)}."
    if counts["inconclusive"] or counts["none"]:
        most = max((row for row in leading if row["verdict"] == "inconclusive"), key=_most_hidden)
        text += f" That can hide much: {most['stack']} has {_figure(most)} on "
        text += f"{results.short_title(most['workload'], most['metric'])}."
    if impossible:
        text += f" {impossible} more could not be made: samples are missing, or a mean is zero or less."
    yield text


def _most_hidden(row: Row) -> tuple[float, float]:
    return math.inf if row["ci_high_pct"] is None else row["ci_high_pct"], row["slowdown"] or 0


def _nesting(nestings: list[Nesting]) -> Iterator[str]:
    if not nestings:
        return
    counts, cases = Counter(str(one["verdict"]) for one in nestings), _count(len(nestings), "case")
    by_chance = (1 - CONFIDENCE) * len(nestings)
    definite = [one for one in nestings if one["verdict"] in ("worse", "better")]
    # One case is enough if it holds by Bonferroni's rule.
    stands_out = any(one["p_value"] * len(nestings) < 1 - CONFIDENCE for one in definite)
    if not stands_out and len(definite) <= by_chance + 2 * math.sqrt(by_chance):
        same = f" In {counts['equivalent']} it is shown to be the same." * bool(counts["equivalent"])
        yield f"In {cases}, a container's cost in a guest differs from that on metal no more than by chance.{same}"
        return
    words = {"worse": "more", "better": "less", "equivalent": "the same"}
    parts = [f"{text} in {counts[verdict]}" for verdict, text in words.items() if counts[verdict]]
    text = f"Against one on metal, a container in a guest costs {_listed(parts)} of {cases}."
    if counts["worse"]:
        most = max(definite, key=lambda one: one["ci_low_pct"])
        extra = f"{readable_percent(most['extra_pct'])} ({readable_interval(most['ci_low_pct'], most['ci_high_pct'])})"
        text += f" The clearest is {most['stack']} on {most['workload']}, with {extra} on top."
    yield text


def _best(standings: list[Standing]) -> Iterator[str]:
    groups = [list(group) for __, group in itertools.groupby(standings, lambda one: one["group"])]
    contests = [group for group in groups if len(group) > 1]
    for best, *others in contests[:_SUITES_LISTED]:
        scope = [f"For {best['suite']}"] * bool(best["suite"])
        if best["metrics"] < best["of_metrics"]:
            scope.append(f"{'on' if scope else 'On'} {best['metrics']} of {best['of_metrics']} headlines")
        suite = ", ".join([*scope, "the" if scope else "The"])
        interval = readable_interval(best["ci_low_pct"], best["ci_high_pct"]) or "no interval"
        text = f"{suite} cheapest stack against {best['baseline']} is {best['stack']}, at "
        text += f"{readable_percent(100 * (best['geomean_slowdown'] - 1))} ({interval})"
        close = [one["stack"] for one in others if one["may_be_best"]]
        yield f"{text}, but {shortened(close, 2)} may be as cheap." if close else f"{text}."
    if len(contests) > _SUITES_LISTED:
        yield f"The table of suites has {len(contests) - _SUITES_LISTED} more rankings."


def _chance(leading: list[Row], compared: list[Row]) -> Iterator[str]:
    def counts(rows: list[Row]) -> tuple[int, int, float]:
        tested = [row for row in rows if row["ci_low_pct"] is not None]
        return sum(row["verdict"] in ("worse", "better") for row in tested), len(tested), (1 - CONFIDENCE) * len(tested)

    (found, tested, expected), everywhere = counts(leading), counts(compared)
    if tested:
        text = f"Chance alone would call up to {expected:.1f} of {_count(tested, 'comparison')} worse or better, "
        text += f"against the {found} here."
        yield text + " Over all metrics it would call {2:.1f} of {1}, against {0}.".format(*everywhere) * (
            everywhere[1] > tested
        )


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
