"""Measures drift: how far a baseline's results moved while its machine ran other stages, such as Xen.

Only runs of release 0.1.0 have it. Their baseline ran once before those stages and once after them.
"""

from __future__ import annotations

from ...model.plan import LINUX, LINUX_AFTER
from ...model.samples import Direction, Sample
from ...stats.overhead import uncorrected_rows
from ...stats.verdicts import Judged, benjamini_hochberg, correct
from ..model import Results
from .corrections import Corrections


class Drift(Judged):
    """The drift of one metric. `drift_pct` is the overhead of after against before, so positive means slower."""

    workload: str
    metric: str
    stack: str
    unit: str
    better: Direction
    mean_before: float | None
    mean_after: float
    drift_pct: float | None
    ci_low_pct: float | None
    ci_high_pct: float | None


def drift_rows(results: Results, corrections: Corrections) -> list[Drift]:
    """The drift of each metric of each baseline that ran twice, corrected in the same way as the overheads."""
    rows = _uncorrected(results.samples, results.margin_pct)
    corrections.correct_family(row for row in rows if results.is_headline(row["workload"], row["metric"]))
    others = (row for row in rows if not results.is_headline(row["workload"], row["metric"]))
    correct(others, benjamini_hochberg, corrections.significance)
    return rows


def _uncorrected(samples: list[Sample], margin_pct: float) -> list[Drift]:
    """Compare the later trials with the earlier ones, by treating the two stages as two stacks."""
    repeated: dict[tuple[str, str], list[Sample]] = {
        (sample.workload, sample.stack): [] for sample in samples if sample.stage == LINUX_AFTER
    }
    if not repeated:
        return []
    for sample in samples:
        if (sample.workload, sample.stack) in repeated and sample.stage in (LINUX, LINUX_AFTER):
            repeated[sample.workload, sample.stack].append(sample._replace(stack=sample.stage))
    return [
        Drift(
            workload=workload,
            metric=row["metric"],
            stack=stack,
            unit=row["unit"],
            better=row["better"],
            mean_before=row["baseline_mean"],
            mean_after=row["mean"],
            drift_pct=row["overhead_pct"],
            ci_low_pct=row["ci_low_pct"],
            ci_high_pct=row["ci_high_pct"],
            verdict=row["verdict"],
            p_value=row["p_value"],
            p_adjusted=row["p_adjusted"],
            reason=row["reason"],
        )
        for (workload, stack), both_stages in repeated.items()
        for row in uncorrected_rows(
            both_stages, {(workload, stage): LINUX for stage in (LINUX, LINUX_AFTER)}, margin_pct
        )
        if row["stack"] == LINUX_AFTER and row["better"] != "none"
    ]
