"""Makes a copy of a run to report against another baseline, so that the run's own files stay as they are."""

from __future__ import annotations

import hashlib
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..common.errors import LabError
from ..common.files import write_atomically
from ..model.run_directory import RunDirectory
from ..monitor.metrics import SERIES_FILE
from .build import read_results
from .read.derived_runs import HEADER, create_derived, find_derived
from .read.imported import STORED_SAMPLES

_TIME_IN_ID = re.compile(r"^[0-9]{8}-[0-9]{6}-")


class RebasedRun:
    """A run with a new baseline. The constructor reads and checks it in full, and only `store` writes anything."""

    def __init__(self, run: RunDirectory, baseline: str) -> None:
        self._run = run
        original = run.manifest()
        run_id, results = read_results(run, baseline)
        # A copy of a copy still names the run that was measured.
        self.results = replace(results, copy_of=results.copy_of or run_id)
        self._file = STORED_SAMPLES if "imported" in original else run.journal.path.name
        self._content = (run.path / self._file).read_bytes()
        origin = {
            "run": self.results.copy_of,
            "baseline": baseline,
            "sha256": hashlib.sha256(self._content).hexdigest(),
        }
        self._manifest = {key: value for key, value in original.items() if key not in HEADER} | {"rebased": origin}

    def find(self, results_dir: Path) -> RunDirectory | None:
        """The directory that `latest-report` points at, if it already holds this same copy. Otherwise None."""
        return find_derived(results_dir, self._manifest, self._file, self._content)

    def store(self, results_dir: Path) -> RunDirectory:
        """Write the copy into a new run directory under `results_dir`, and return that directory."""
        name = _TIME_IN_ID.sub("", str(self._manifest["rebased"]["run"]))
        copy = create_derived(results_dir, f"rebased-{name}", self._manifest)
        try:
            for source in self._raw_files():
                target = copy.path / source.relative_to(self._run.path)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, target)
            write_atomically(copy.path / self._file, self._content)
        except OSError as error:
            raise LabError(f"Cannot copy {self._run.path} to {copy.path}: {error.strerror}.") from error
        return copy

    def _raw_files(self) -> Iterator[Path]:
        """The raw files that the report needs: the monitor's series for the figures, and the output of failed trials.

        The rest can be large, and stays with the original run.
        """
        found = [path for trial in self.results.first_trials.values() for path in trial.glob(f"*/{SERIES_FILE}")]
        for failure in self.results.failures:
            if failure["raw"]:
                found += (self._run.path / failure["raw"]).rglob("*")
        return (path for path in found if path.is_file() and path.resolve().is_relative_to(self._run.raw))
