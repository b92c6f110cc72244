"""Finds the run directories that the user's patterns match."""

from __future__ import annotations

import glob
import os
from pathlib import Path

from ..common.errors import LabError
from ..common.user_files import user_path
from ..config.value import ConfigValue
from ..model.explanation import EXPLANATIONS_DIR


def run_paths(patterns: ConfigValue, results_dir: Path) -> list[Path]:
    """Return each run directory that a pattern matches, once and with its links resolved.

    Without patterns they are the runs in `results_dir`. A pattern that matches no run is refused, since a mistake in it
    would silently leave runs out.
    """
    if patterns.value in (None, []):
        if found := _runs_in(results_dir):
            return found
        raise LabError(f"There is no run in {results_dir}. Name the runs with layercost_runs, as in 'results/*'.")
    found = []
    for pattern in patterns.each():
        matches = _matches(pattern.text())
        runs = _runs_among(matches)
        if not runs:
            pattern.fail(f"'{pattern.text()}' matches no run directory. {_hint(pattern.text(), matches)}")
        found += runs
    return sorted(set(found))


def _matches(pattern: str) -> list[Path]:
    """Return the paths that a pattern matches. The name of a path that exists stands for itself, even with brackets."""
    if user_path(pattern).exists():
        return [user_path(pattern)]
    # Path.glob takes no absolute pattern, and only the user's own part of the path may count as a pattern.
    expanded = os.path.expanduser(pattern)  # noqa: PTH111
    return [Path(match) for match in glob.glob(expanded, recursive=True)]  # noqa: PTH207


def _runs_in(directory: Path) -> list[Path]:
    return _runs_among([path for path in directory.glob("*") if not path.name.startswith(".")])


def _runs_among(paths: list[Path]) -> list[Path]:
    return sorted({path.resolve() for path in paths if _is_run(path)})


def _is_run(path: Path) -> bool:
    """Whether a path is a run's directory. One that is damaged or closed to us counts, so that it gets a message."""
    try:
        if not path.is_dir():
            return False
        parent = path.resolve().parent
        if parent.name == EXPLANATIONS_DIR and (parent.parent / "run.json").exists():
            return False
        return (path / "run.json").exists() or (path / "trials.jsonl").exists()
    except PermissionError:
        return path.name != "lost+found"


def _hint(pattern: str, matches: list[Path]) -> str:
    if any(_runs_in(path) for path in matches):
        return f"For the runs in that directory, write '{pattern.rstrip('/')}/*'."
    if pattern.startswith("[") or "," in pattern:
        return """Give several patterns as a list: -e '{"layercost_runs": ["old/*", "new/*"]}'."""
    return f"A run directory holds run.json, and a relative path starts at {Path.cwd()}."
