"""How far a baseline moved between its trials before and after its machine's other stages."""

from __future__ import annotations

from ...model.plan import LINUX, LINUX_AFTER
from ...model.samples import Direction, Sample
from ...stats.overhead import uncorrected_rows
from ...stats.verdicts import Judged, benjamini_hochberg, correct
from ..model import Results
from .corrections import Corrections


class Drift(Judged):
    """drift_pct is the overhead of after against before, so positive is slower."""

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
    """The drift of each metric of each repeated baseline, corrected as the overheads are."""
    rows = _uncorrected(results.samples, results.margin_pct)
    corrections.correct_family(row for row in rows if results.leads(row["workload"], row["metric"]))
    others = (row for row in rows if not results.leads(row["workload"], row["metric"]))
    correct(others, benjamini_hochberg, corrections.significance)
    return rows


def _uncorrected(samples: list[Sample], margin_pct: float) -> list[Drift]:
    repeated: dict[tuple[str, str], list[Sample]] = {
        (sample.workload, sample.stack): [] for sample in samples if sample.stage == LINUX_AFTER
    }
    for sample in samples if repeated else ():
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
        for (workload, stack), own in repeated.items()
        for row in uncorrected_rows(own, {(workload, stage): LINUX for stage in (LINUX, LINUX_AFTER)}, margin_pct)
        if row["stack"] == LINUX_AFTER and row["better"] != "none"
    ]
