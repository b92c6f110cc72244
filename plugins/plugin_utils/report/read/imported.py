"""Imports a user's file of samples into a run directory, which then needs no outside file."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...common.errors import LabError
from ...common.files import write_atomically
from ...model.run_directory import RunDirectory
from ...model.samples import BOOT_FIELDS, FIELDS, RUN_FIELDS, Record, validate_samples
from ...stats.overhead import validate_margin
from ..model import Results
from .derived_runs import create_derived, find_derived
from .sample_files import named_baselines, read_bytes, read_samples

# This file holds the samples as they were parsed, so that a later release's parser cannot change an old report.
STORED_SAMPLES = "imported.jsonl"


class SampleImport:
    """A user's file of samples. The constructor reads and checks it in full, and only `store` writes anything."""

    def __init__(self, path: Path, baseline: str | None, margin_pct: float) -> None:
        self._path = path
        self._content = read_bytes(path)
        self.results = Results(*read_samples(path, self._content, baseline), validate_margin(margin_pct))
        self._origin = {
            "file": path.name,
            "sha256": hashlib.sha256(self._content).hexdigest(),
            "baseline": baseline,
            "margin_pct": self.results.margin_pct,
        }

    def find(self, results_dir: Path) -> RunDirectory | None:
        """The directory that `latest-report` points at, if it already holds this same import. Otherwise None."""
        return find_derived(results_dir, {"imported": self._origin}, STORED_SAMPLES, self._stored_samples())

    def _stored_samples(self) -> bytes:
        return "".join(json.dumps(record) + "\n" for record in sample_records(self.results)).encode()

    def store(self, results_dir: Path) -> RunDirectory:
        """Write the original file and the parsed samples into a new run directory, and return that directory."""
        run = create_derived(results_dir, self._path.stem, {"imported": self._origin})
        try:
            write_atomically(run.raw / self._path.name, self._content)
            write_atomically(run.path / STORED_SAMPLES, self._stored_samples())
        except OSError as error:
            raise LabError(f"Cannot keep the samples in {run.path}: {error.strerror}.") from error
        return run


def read_imported(run: RunDirectory, manifest: dict[str, Any]) -> Results:
    """Read the results of a run directory that `SampleImport.store` wrote."""
    path = run.path / STORED_SAMPLES
    try:
        records = list(_stored_records(path))
        samples = validate_samples(records)
        return Results(samples, named_baselines(samples, records), validate_margin(manifest["imported"]["margin_pct"]))
    except LabError as error:
        raise LabError(f"{path}, {error}") from None


def _stored_records(path: Path) -> Iterator[Record]:
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        try:
            yield f"line {number}", json.loads(line)
        except (ValueError, RecursionError) as error:
            raise LabError(f"line {number}: not JSON ({error}).") from None


def sample_records(results: Results) -> Iterator[dict[str, Any]]:
    """Yield each sample as a dictionary with its baseline, which is all that is needed to compute the overheads."""
    fields = sample_fields(results)
    for sample in results.samples:
        record = sample._asdict() | {"baseline": results.baselines[sample.workload, sample.stack]}
        yield {field: record[field] for field in fields}


def sample_fields(results: Results) -> list[str]:
    """Return the fields of `sample_records`. Those of the boots and of the run are left out if no sample has them."""
    unused: list[str] = []
    if not results.has_boots:
        unused += BOOT_FIELDS
    if not any(sample.run_id for sample in results.samples):
        unused += RUN_FIELDS
    return [field for field in FIELDS if field not in unused]
