"""What a run that is about to be resumed has done, and what it has left."""

from __future__ import annotations

from collections import Counter

from ...common.prose import bullets, counted
from ...common.units import approximate_duration
from ...model.plan import Plan
from ...model.round_counts import RoundCounts
from ...model.run_directory import RunDirectory
from ...model.tries import GroupKey, Tries, tries_by_group
from ...plan.needs import estimated_seconds

MOST_WORKLOADS = 15


def describe_remaining(plan: Plan, run: RunDirectory) -> str:
    """Return the text that says which rounds a resume runs, and about how long they take."""
    counts, tries = RoundCounts(run.manifest()), tries_by_group(run.journal)
    trials: Counter[str] = Counter()
    seconds: Counter[str] = Counter()
    lines = []
    for group in plan.groups:
        key = GroupKey(group[0].machine, group[0].stage, group[0].workload)
        rounds, left = counts.of(*key), 0
        for number in range(1, rounds + 1):
            outcomes = Counter(entry["status"] for entry in tries.get(key, Tries()).best(number).values())
            trials += outcomes + Counter(planned=len(group))
            left += outcomes["ok"] < len(group)
        if left:
            seconds[key.machine] += round(left * sum(estimated_seconds(plan, series) for series in group))
            place = f", on {key.machine} in the stage {key.stage}" if len(plan.groups) > len(plan.workloads) else ""
            lines.append(f"{key.workload}{place}: {left} of {counted(rounds, 'round')}.")
    done = f"Resume: {trials['ok']} of {counted(trials['planned'], 'trial')} are done"
    if not lines:
        return f"{done}. No round is left{', but adaptive rounds may follow' if plan.adaptive else ''}."
    if len(lines) > MOST_WORKLOADS:
        lines[MOST_WORKLOADS:] = [f"And {len(lines) - MOST_WORKLOADS} more."]
    failed = f", and {trials['failed']} failed" if trials["failed"] else ""
    time = approximate_duration(max(seconds.values()))
    return "\n".join([f"{done}{failed}. These rounds are left, and take about {time}:", *bullets(lines)])
