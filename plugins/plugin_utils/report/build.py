"""From a run directory to its report."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ..common.errors import LabError
from ..model.journal import Flag
from ..model.run_directory import RunDirectory
from ..stats.overhead import Row, uncorrected_rows
from .analysis.baseline_change import with_baseline
from .analysis.corrections import Corrections
from .analysis.disk_flags import Precision, disk_suspicions, imprecise, precisions
from .analysis.drift import Drift, drift_rows
from .analysis.environments import Difference, differences
from .analysis.findings import Finding, findings
from .analysis.flags import derive_flags
from .analysis.layers import Nesting, Split, layer_costs
from .analysis.placements import placement_costs
from .analysis.saturation import Saturation, saturations
from .analysis.suites import Standing, standings
from .analysis.variability import Variability, variability
from .model import Results
from .read.imported import read_imported
from .read.trials import read_trials


@dataclass(frozen=True)
class Report:
    """docs/reports.md describes the fields."""

    run_id: str
    results: Results
    overheads: list[Row]
    # The rows of the headline metrics.
    leading: list[Row]
    # What the adjusted p-value must be below for `worse` or `better`: of any other metric, and in the further tables.
    significance: float
    table_significance: float
    flags: list[Flag]
    drift: list[Drift]
    findings: list[Finding]
    layers: list[Split]
    nesting: list[Nesting]
    placements: list[Split]
    saturation: list[Saturation]
    suites: list[Standing]
    variability: list[Variability]
    precision: list[Precision]
    differences: list[Difference]

    @cached_property
    def rows(self) -> dict[tuple[str, str, str], Row]:
        """By workload, metric and stack."""
        return {(row["workload"], row["metric"], row["stack"]): row for row in self.overheads}

    @property
    def indicative(self) -> bool:
        return any(flag["flag"] == "indicative" for flag in self.flags)

    @property
    def complete(self) -> bool:
        return not self.results.failures and not self.results.not_run


def read_results(run: RunDirectory, baseline: str | None = None) -> tuple[str, Results]:
    """The run's id, which outlives a renamed directory, and its results, against `baseline` if that is given."""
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


def build_report(run_id: str, results: Results) -> Report:
    corrections = Corrections(results)
    rows: list[Row] = [*corrections.rows]
    leading = [row for row in rows if row["better"] != "none" and results.leads(row["workload"], row["metric"])]
    drift, precision = drift_rows(results, corrections), precisions(results, leading)
    flags = [
        *derive_flags(results, rows, drift),
        *imprecise(precision),
        *disk_suspicions(results, _as_planned(results) or rows),
        *results.flags,
    ]
    distinct = {(flag["flag"], flag["subject"], flag["detail"]): flag for flag in flags}
    layers, nesting = layer_costs(results, corrections)
    suites = standings(results, leading, corrections.table_significance)
    placements, saturation = placement_costs(results, corrections), saturations(results, corrections)
    return Report(
        run_id=run_id,
        results=results,
        overheads=rows,
        leading=leading,
        significance=corrections.significance,
        table_significance=corrections.table_significance,
        flags=list(distinct.values()),
        drift=drift,
        findings=findings(results, rows, layers, nesting, suites, placements, saturation),
        layers=layers,
        nesting=nesting,
        placements=placements,
        saturation=saturation,
        suites=suites,
        variability=variability(results, leading, corrections.table_significance),
        precision=precision,
        differences=differences(results.measured_environments),
    )


def _as_planned(results: Results) -> list[Row]:
    """Where the baselines were changed, the rows against the planned ones, whose warnings still hold."""
    if results.planned_baselines is None:
        return []
    return uncorrected_rows(results.samples, results.planned_baselines, results.margin_pct, results.pilot)
