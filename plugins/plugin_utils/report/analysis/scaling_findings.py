"""The findings on autoscalers: how long each took to scale up, and what was lost meanwhile."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...common.number_format import readable_number
from ...common.prose import counted
from ..names import Names
from .scaling import Scaling, TrialMean

_LISTED = 3


def scaling_findings(names: Names, entries: Sequence[Scaling]) -> Iterator[str]:
    """Yield a text on each autoscaler."""
    scaled = [entry for entry in entries if entry["has_autoscaler"]]
    has_several_workloads = len({entry["workload"] for entry in scaled}) > 1
    for entry in scaled[:_LISTED]:
        subject = names.stack(entry["workload"], entry["stack"])
        if has_several_workloads:
            subject += f", for {names.workload_in_sentence(entry['workload'])},"
        yield f"{subject} {_reaction(entry)}"
    if len(scaled) > _LISTED:
        yield f"The table of the rising load has {counted(len(scaled) - _LISTED, 'more autoscaler')}."


def _reaction(entry: Scaling) -> str:
    """Return what an autoscaler did, as the rest of a text that begins with its stack."""
    seconds, lost = entry["scale_up_seconds"], entry["lost_while_scaling"]
    if not entry["scale_ups"]:
        return "had no added replica answer before the load ended, so its time to scale up was not measured."
    if not (seconds and lost):
        return "reacted to different steps of the load in different trials, so it has no mean time to scale up."
    text = f"took {mean_text(seconds, ' s')} from the rise of the load until an added replica answered"
    if len(entry["scale_ups"]) < entry["trials"]:
        text = f"scaled up in only {len(entry['scale_ups'])} of {entry['trials']} trials. In those, it {text}"
    if not entry["lost"]["mean"]:
        return f"{text}. It lost no request."
    in_all = f"Over all trials, it lost {readable_number(entry['lost_pct'])}% of the whole load."
    return f"{text}, and lost {mean_text(lost, ' requests')} meanwhile. {in_all}"


def mean_text(value: TrialMean, unit: str = "") -> str:
    """Return a mean in whole numbers, with its interval if that has a width, as in "41 s (35 to 47)"."""
    text = f"{value['mean']:,.0f}{unit}"
    if value["ci_low"] == value["ci_high"]:
        return text
    return f"{text} ({value['ci_low']:,.0f} to {value['ci_high']:,.0f})"
