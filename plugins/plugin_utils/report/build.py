"""Reads a run directory, and runs every analysis on its results to make a `Report`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ..common.errors import LabError
from ..model.flags import INDICATIVE, Flag
from ..model.run_directory import RunDirectory
from ..stats.overhead import Row, uncorrected_rows
from .analysis.baseline_change import with_baseline
from .analysis.causes import Cause, ExplanationSummary, find_causes
from .analysis.corrections import Corrections
from .analysis.counters import CounterRow, UnmeasuredCounters, counter_rows, unmeasured_counters
from .analysis.disk_flags import derive_disk_flags
from .analysis.drift import Drift, drift_rows
from .analysis.environments import Difference, differences
from .analysis.findings import Analyses, Finding, findings
from .analysis.flags import derive_flags
from .analysis.layers import CostBreakdown, Nesting, layer_costs
from .analysis.placements import placement_costs
from .analysis.precision import Precision, precision_flags, precisions
from .analysis.runtimes import RuntimeRank, rank_runtimes
from .analysis.saturation import Saturation, saturations
from .analysis.scaling import Scaling, scaling_flags, scalings
from .analysis.suites import SuiteRank, rank_suites
from .analysis.systems import MeasuredSystem, systems
from .analysis.variability import Variability, variability
from .model import Results
from .names import Names
from .read.explanation import Explanation
from .read.imported import read_imported
from .read.trials import read_trials


@dataclass(frozen=True)
class Report:
    """Everything that a report says, before it is rendered. docs/reports.md describes the fields."""

    run_id: str
    results: Results
    overheads: list[Row]
    # The rows of `overheads` that are about a headline metric.
    headline_rows: list[Row]
    # The adjusted p-value must be below these for a verdict of `worse` or `better`. `significance` applies to the
    # metrics that are not headlines, and `table_significance` to the further tables, such as the layers and the suites.
    significance: float
    table_significance: float
    flags: list[Flag]
    drift: list[Drift]
    findings: list[Finding]
    layers: list[CostBreakdown]
    nesting: list[Nesting]
    placements: list[CostBreakdown]
    saturation: list[Saturation]
    scaling: list[Scaling]
    suites: list[SuiteRank]
    runtimes: list[RuntimeRank]
    variability: list[Variability]
    precision: list[Precision]
    differences: list[Difference]
    systems: list[MeasuredSystem]
    # These two come from the playbook explain. Without it, there are no causes and no explanation.
    causes: list[Cause]
    explanation: ExplanationSummary | None

    @cached_property
    def counters(self) -> list[CounterRow]:
        return counter_rows(self.results)

    @cached_property
    def counters_not_measured(self) -> list[UnmeasuredCounters]:
        return unmeasured_counters(self.results)

    @cached_property
    def names(self) -> Names:
        return Names(self.results)

    @cached_property
    def rows(self) -> dict[tuple[str, str, str], Row]:
        """The rows of `overheads`, by workload, metric and stack."""
        return {(row["workload"], row["metric"], row["stack"]): row for row in self.overheads}

    @property
    def indicative(self) -> bool:
        """Whether the run is flagged as too small to publish."""
        return any(flag["flag"] == INDICATIVE.name for flag in self.flags)

    @property
    def complete(self) -> bool:
        """Whether every planned trial ran and succeeded."""
        return not self.results.failures and not self.results.not_run


def read_results(run: RunDirectory, baseline: str | None = None) -> tuple[str, Results]:
    """Read a run directory, and return the run's id and its results.

    The id comes from run.json, so it stays the same if the directory is renamed. If `baseline` is given, the stacks are
    compared with that stack and not with the planned baselines.
    """
    manifest = run.manifest()
    read = read_imported if "imported" in manifest else read_trials
    try:
        results = read(run, manifest)
        if "rebased" in manifest:
            results = replace(results, copy_of=manifest["rebased"]["run"])
            baseline = baseline or manifest["rebased"]["baseline"]
        return manifest["id"], with_baseline(results, baseline) if baseline else results
    except KeyError as error:
        raise LabError(f"{run.path / 'run.json'} is incomplete: it lacks {error}.") from error
    except OSError as error:
        raise LabError(f"Cannot read {error.filename}: {error.strerror}.") from error


def build_report(run_id: str, results: Results, explanation: Explanation | None = None) -> Report:
    """Compare the stacks with their baselines, and run all further analyses. `explanation` adds the causes."""
    corrections = Corrections(results)
    rows: list[Row] = [*corrections.rows]
    headline_rows = [
        row for row in rows if row["better"] != "none" and results.is_headline(row["workload"], row["metric"])
    ]
    drift = drift_rows(results, corrections)
    precision = precisions(results, headline_rows)
    scaling = scalings(results)
    flags = [
        *derive_flags(results, rows, drift),
        *precision_flags(precision),
        *derive_disk_flags(results, _rows_against_planned_baselines(results) or rows),
        *scaling_flags(scaling),
        *results.flags,
    ]
    distinct_flags = {(flag["flag"], flag["subject"], flag["detail"]): flag for flag in flags}
    layers, nesting = layer_costs(results, corrections)
    suites = rank_suites(results, headline_rows, corrections.table_significance)
    placements = placement_costs(results, corrections)
    saturation = saturations(results, corrections)
    causes, explained = find_causes(results, headline_rows, explanation) if explanation else ([], None)
    analyses = Analyses(rows, headline_rows, layers, nesting, placements, saturation, suites, causes, scaling)
    return Report(
        run_id=run_id,
        results=results,
        overheads=rows,
        headline_rows=headline_rows,
        significance=corrections.significance,
        table_significance=corrections.table_significance,
        flags=list(distinct_flags.values()),
        drift=drift,
        findings=findings(results, analyses),
        layers=layers,
        nesting=nesting,
        placements=placements,
        saturation=saturation,
        scaling=scaling,
        suites=suites,
        runtimes=rank_runtimes(results, headline_rows, corrections.table_significance),
        variability=variability(results, headline_rows, corrections.table_significance),
        precision=precision,
        differences=differences(results.measured_environments),
        systems=systems(results),
        causes=causes,
        explanation=explained,
    )


def _rows_against_planned_baselines(results: Results) -> list[Row]:
    """The rows against the planned baselines if the user chose another baseline, and otherwise none.

    The disk flags that hold against the planned baselines still hold when the baseline is changed.
    """
    if results.planned_baselines is None:
        return []
    return uncorrected_rows(results.samples, results.planned_baselines, results.margin_pct, results.pilot)
