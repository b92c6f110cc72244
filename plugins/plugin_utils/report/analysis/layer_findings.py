"""The findings about chains of stacks: what each layer costs, and each step between two pods."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...stats.verdicts import has_verdict, shows_difference
from ..model import Results
from ..number_format import readable_interval, readable_percent
from .layers import Factor, Nesting, Split
from .wording import counted, least_distance_pct, listed, overhead_figure, verdict_counts

_LAYER_WORDS = {
    "hypervisor": "the hypervisor",
    "container": "the container",
    "limits": "a limit or an engine's argument",
}
# The fields of a stack that the layer `variant` can change.
_VARIANT_WORDS = {
    "storage": "the storage",
    "storage_driver": "the storage driver",
    "network": "the network",
    "placement": "the client's pod",
}
_STEP_WORDS = {"same_machine": "to another node of the machine", "other_machine": "on to another machine"}


class _Case(NamedTuple):
    """One link of a chain, and where it was measured."""

    factor: Factor
    where: str


def placement_findings(results: Results, splits: list[Split]) -> Iterator[str]:
    for placement, words in _STEP_WORDS.items():
        # A run may lack the placement between, and the step is then a longer one. So both of its ends are named.
        cases = [
            _Case(factor, f"{factor['stack']} against {factor['against']} on {_title(results, split)}")
            for split in splits
            for factor in split["factors"]
            if factor["layer"] == placement
        ]
        yield from _surest_case(f"moving the client's pod {words}", cases, results.margin_pct)


def layer_findings(results: Results, splits: list[Split]) -> Iterator[str]:
    """A sentence for each layer that has a verdict. A link counts once, although many chains share it."""
    layers: dict[str, dict[tuple[str, str], _Case]] = {"the hypervisor": {}, "the container": {}}
    for split in splits:
        for factor in split["factors"]:
            if "+" not in factor["layer"]:
                case = _Case(factor, f"{factor['stack']} on {_title(results, split)}")
                cases = layers.setdefault(_layer_name(results, split, factor), {})
                cases.setdefault((split["workload"], factor["stack"]), case)
    for name, cases in layers.items():
        yield from _surest_case(name, list(cases.values()), results.margin_pct)


def chain_finding(results: Results, splits: list[Split]) -> Iterator[str]:
    """Of the longest chains that start with a hypervisor, the one whose total is surely the highest."""
    chains = [
        split
        for split in splits
        if len(split["factors"]) > 1
        and "hypervisor" in split["factors"][0]["layer"]
        and split["total"]["verdict"] == "worse"
    ]
    if not chains:
        return
    split = max(chains, key=lambda one: (len(one["factors"]), least_distance_pct(one["total"])))
    sure, unsure = [], []
    for factor in split["factors"]:
        name = _layer_name(results, split, factor)
        if has_verdict(factor):
            sure.append(f"{name} {readable_percent(factor['overhead_pct'])}")
        else:
            unsure.append(name)
    text = f"On {_title(results, split)}, {split['stack']} costs {overhead_figure(split['total'])} over metal"
    text += f": {listed(sure)}." if sure else "."
    if unsure:
        text += f" The part of {listed(unsure)} is not sure."
    yield text


def nesting_finding(nestings: list[Nesting]) -> Iterator[str]:
    words = {"worse": "more", "better": "less", "equivalent": "the same"}
    counts = Counter(str(one["verdict"]) for one in nestings)
    parts = [f"{text} in {counts[verdict]}" for verdict, text in words.items() if counts[verdict]]
    if not parts:
        return
    text = f"Against one on metal, a container in a guest costs {listed(parts)} of {counted(len(nestings), 'case')}."
    if worse := [one for one in nestings if one["verdict"] == "worse"]:
        most = max(worse, key=lambda one: one["ci_low_pct"])
        extra = f"{readable_percent(most['extra_pct'])} ({readable_interval(most['ci_low_pct'], most['ci_high_pct'])})"
        text += f" The clearest is {most['stack']} on {most['workload']}, with {extra} on top."
    if counts["inconclusive"]:
        text += f" It is not sure in {counts['inconclusive']}."
    yield text


def _surest_case(subject: str, cases: list[_Case], margin_pct: float) -> Iterator[str]:
    """Quote one case, a cost before a gain, and count the others. Without any verdict there is nothing to say."""
    sure = [case for case in cases if has_verdict(case.factor)]
    if not sure:
        return

    def rank(case: _Case) -> tuple[bool, bool, float]:
        return case.factor["verdict"] == "worse", shows_difference(case.factor), least_distance_pct(case.factor)

    factor, where = max(sure, key=rank)
    verbs = {"worse": "costs", "better": "is a gain, at", "equivalent": f"stays within {margin_pct:g}%, at"}
    text = f"{subject.capitalize()} {verbs[str(factor['verdict'])]} {overhead_figure(factor)}, with {where}."
    if len(cases) > 1:
        text += f" Of its {len(cases)} cases, {verdict_counts((case.factor for case in cases), margin_pct)}."
    yield text


def _layer_name(results: Results, split: Split, factor: Factor) -> str:
    """What a link adds. A variant is named by what it changes, so that storage is never counted with the network."""
    names = []
    for layer in factor["layer"].split("+"):
        if layer != "variant":
            names.append(_LAYER_WORDS[layer])
            continue
        stack = results.stacks[split["workload"], factor["stack"]]
        plain = {"storage": "bind", "network": "host"}
        for field, words in _VARIANT_WORDS.items():
            if getattr(stack, field) not in (None, plain.get(field)):
                names.append(words)
    return " with ".join(names)


def _title(results: Results, split: Split) -> str:
    return results.short_title(split["workload"], split["metric"])
