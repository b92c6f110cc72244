"""The findings on a container in a guest: how the costs of its layers combine, and whether they add to each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...common.number_format import readable_interval, readable_percent
from ...common.prose import counted
from ...stats.verdicts import has_verdict
from ..model import Results
from ..names import Names
from .layers import CostBreakdown, Factor, Nesting
from .wording import distance_from_zero_pct, joined, overhead_text

_LAYER_WORDS = {
    "hypervisor": "the hypervisor",
    "guest_system": "the guest system",
    "container": "the container",
    "rootless": "running rootless",
    "limits": "a limit or an engine's argument",
}
# The fields of a stack that the layer `variant` can change.
_VARIANT_WORDS = {
    "storage": "the storage",
    "storage_driver": "the storage driver",
    "network": "the network",
    "placement": "the client's pod",
}


def chain_finding(results: Results, names: Names, breakdowns: list[CostBreakdown]) -> Iterator[str]:
    """A sentence that breaks down the total cost of one stack in a guest.

    Among the longest chains that start with a hypervisor, it takes the one whose total has the highest lower bound.
    """
    chains = [
        breakdown
        for breakdown in breakdowns
        if len(breakdown["factors"]) > 1
        and "hypervisor" in breakdown["factors"][0]["layer"]
        and breakdown["total"]["verdict"] == "worse"
        and not results.times_start(breakdown["workload"])
    ]
    if not chains:
        return
    breakdown = max(chains, key=lambda one: (len(one["factors"]), distance_from_zero_pct(one["total"])))
    sure, unsure = [], []
    for factor in breakdown["factors"]:
        name = _layer_name(results, breakdown, factor)
        if has_verdict(factor):
            sure.append(f"{name} {readable_percent(factor['overhead_pct'])}")
        else:
            unsure.append(name)
    workload = names.workload_in_sentence(breakdown["workload"], breakdown["metric"])
    stack = names.stack_in_sentence(breakdown["workload"], breakdown["stack"])
    text = f"For {workload}, {stack} costs {overhead_text(breakdown['total'])} in all"
    text += f": {joined(sure)}." if sure else "."
    if unsure:
        text += f" The part of {joined(unsure)} is not sure."
    yield text


def nesting_finding(names: Names, nestings: list[Nesting]) -> Iterator[str]:
    """A sentence on whether a container costs more in a guest than on bare metal."""
    words = {"worse": "more", "better": "less", "equivalent": "the same"}
    counts = Counter(str(nesting["verdict"]) for nesting in nestings)
    parts = [f"{text} in {counts[verdict]}" for verdict, text in words.items() if counts[verdict]]
    if not parts:
        return
    total = counted(len(nestings), "test")
    text = f"Does a container add more in a guest than on the host? It adds {joined(parts)} of {total}."
    if worse := [nesting for nesting in nestings if nesting["verdict"] == "worse"]:
        most = max(worse, key=lambda nesting: nesting["ci_low_pct"])
        extra = f"{readable_percent(most['extra_pct'])} ({readable_interval(most['ci_low_pct'], most['ci_high_pct'])})"
        stack = names.stack_in_sentence(most["workload"], most["stack"])
        text += f" The clearest is {stack} for {names.workload_in_sentence(most['workload'])}, with {extra} on top."
    if counts["inconclusive"]:
        text += f" It is not sure in {counts['inconclusive']}."
    yield text


def _layer_name(results: Results, breakdown: CostBreakdown, factor: Factor) -> str:
    """The words for what a factor adds, such as "the container".

    A variant is named by the field that it changes, so that storage is never counted together with the network.
    """
    stack = results.stacks[breakdown["workload"], factor["stack"]]
    names = []
    for layer in factor["layer"].split("+"):
        if layer == "hypervisor" and results.environments.get(stack.target, {}).get("platform") == "qemu":
            names.append("emulation")
            continue
        if layer != "variant":
            names.append(_LAYER_WORDS[layer])
            continue
        plain = {"storage": "bind", "network": "host"}
        for field, words in _VARIANT_WORDS.items():
            if getattr(stack, field) not in (None, plain.get(field)):
                names.append(words)
    return " with ".join(names)
