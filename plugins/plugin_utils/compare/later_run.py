"""Checks that results/latest, which is the later run by default, is the run that the user means."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from ..common.errors import LabError
from ..common.user_files import user_path
from ..model.run_directory import LATEST_REPORT, RunDirectory
from ..report.model import Results

# These variables choose what the playbook `report` shows, and are easily mistaken for variables of `compare`.
REPORT_VARIABLES = ("layercost_run", "layercost_samples", "layercost_baseline")


def check_latest_is_meant(latest: Path, results: Results, variables: Mapping[str, Any]) -> None:
    """Raise LabError if the user seems to have another run in mind than `latest`, which might then pass in its place.

    `variables` has those of REPORT_VARIABLES that are set.
    """
    run = RunDirectory(latest)
    manifest = run.manifest()

    def refuse(cause: str) -> NoReturn:
        raise LabError(f"{cause}, but {latest} is {manifest['id']}. Name the run to check with layercost_after.")

    named, samples, baseline = (str(variables.get(name) or "") for name in REPORT_VARIABLES)
    if named and user_path(named).resolve() != run.path:
        refuse(f"layercost_run names {named} for a report")
    if samples and Path(samples).name != manifest.get("imported", {}).get("file"):
        refuse(f"layercost_samples names {samples} for a report")
    if baseline and baseline not in results.baselines.values():
        refuse(f"layercost_baseline asks for a report against {baseline}")
    derived = RunDirectory(latest.with_name(LATEST_REPORT))
    if not named and derived.path.is_dir() and derived.manifest()["created"] > manifest["created"]:
        refuse(f"The newest run is {derived.path.name}, which the playbook `report` made")
