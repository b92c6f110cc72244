"""From a run directory to its report."""

from __future__ import annotations

from ..errors import LabError
from ..overhead import overhead_rows
from ..run_directory import RunDirectory
from .drift import drift_rows
from .flags import derive_flags
from .imported import read_imported
from .model import Report, Results
from .trials import read_trials


def read_results(run: RunDirectory) -> tuple[str, Results]:
    """The run's id, which outlives a renamed directory, and its results."""
    manifest = run.manifest()
    read = read_imported if "imported" in manifest else read_trials
    try:
        return manifest["id"], read(run, manifest)
    except KeyError as error:
        raise LabError(f"{run.path / 'run.json'} is incomplete: it lacks {error}.") from error
    except OSError as error:
        raise LabError(f"Cannot read {error.filename}: {error.strerror}.") from error


def build_report(run_id: str, results: Results) -> Report:
    rows = overhead_rows(results.samples, results.baselines, results.margin_pct)
    drift = drift_rows(results.samples, results.margin_pct)
    flags = [*derive_flags(results, rows, drift), *results.flags]
    distinct = {(flag["flag"], flag["subject"], flag["detail"]): flag for flag in flags}
    return Report(run_id, results, rows, list(distinct.values()), drift)
