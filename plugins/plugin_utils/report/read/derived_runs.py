"""Derived runs: the run directories that the report itself makes.

It makes one for imported samples, and one for a copy of a run with another baseline. Neither can be resumed, so neither
takes the link `latest` away from a measured run.
"""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ...common.errors import LabError
from ...model.run_directory import LATEST, LATEST_REPORT, RunDirectory

# The keys of run.json that differ between two directories with the same content.
HEADER = ("format", "id", "created")


def find_derived(results_dir: Path, manifest: dict[str, Any], file: str, content: bytes) -> RunDirectory | None:
    """The run that `latest-report` points at, if it has this manifest and this `content` in `file`. Otherwise None."""
    run = RunDirectory(results_dir / LATEST_REPORT)
    try:
        stored = {key: value for key, value in run.manifest().items() if key not in HEADER}
        return run if stored == manifest and (run.path / file).read_bytes() == content else None
    except (LabError, OSError):
        return None


def create_derived(results_dir: Path, name: str, manifest: dict[str, Any]) -> RunDirectory:
    """Create a run directory, and point the link `latest-report` at it.

    An import gets the link `latest` too, unless that points at a measured run.
    """
    links = [LATEST_REPORT]
    if "rebased" not in manifest and not _may_be_measured(RunDirectory(results_dir / LATEST)):
        links.append(LATEST)
    return RunDirectory.create(results_dir, name, manifest, links)


def _may_be_measured(run: RunDirectory) -> bool:
    try:
        return "imported" not in run.manifest()
    except LabError:
        # A run whose run.json is damaged can be mended, and keeps its link.
        return run.path.exists()
