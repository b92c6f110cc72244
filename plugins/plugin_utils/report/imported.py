"""Samples from anywhere, kept as a run directory that needs no outside file."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import LabError, suggestion
from ..files import write_atomically
from ..overhead import Baselines, one_baseline, validate_margin
from ..printable import printable
from ..run_directory import RunDirectory
from ..samples import Sample, as_name, is_blank, validate_samples
from .model import Results
from .sample_files import Record, composed, read_bytes, read_records

# The samples as they were understood, so that a later release's reader cannot change an old report.
STORED_SAMPLES = "imported.jsonl"


class SampleImport:
    """A file of samples, read and checked in full before anything is written."""

    def __init__(self, path: Path, baseline: str | None, margin_pct: float) -> None:
        self._path = path
        self._content = read_bytes(path)
        self.results = _results(path, self._content, baseline and composed(baseline), margin_pct)
        self._origin = {
            "file": path.name,
            "sha256": hashlib.sha256(self._content).hexdigest(),
            "baseline": baseline,
            "margin_pct": self.results.margin_pct,
        }

    def find(self, results_dir: Path) -> RunDirectory | None:
        """The latest run, if it is this very import."""
        latest = RunDirectory(results_dir / "latest")
        try:
            same = latest.manifest().get("imported") == self._origin
        except LabError:
            return None
        return latest if same and (latest.path / STORED_SAMPLES).is_file() else None

    def store(self, results_dir: Path) -> RunDirectory:
        run = RunDirectory.create(results_dir, self._path.stem, {"imported": self._origin})
        lines = (json.dumps(record) + "\n" for record in sample_records(self.results))
        try:
            write_atomically(run.raw / self._path.name, self._content)
            write_atomically(run.path / STORED_SAMPLES, "".join(lines))
        except OSError as error:
            raise LabError(f"Cannot keep the samples in {run.path}: {error.strerror}.") from error
        return run


def read_imported(run: RunDirectory, manifest: dict[str, Any]) -> Results:
    path = run.path / STORED_SAMPLES
    return _results(path, path.read_bytes(), None, manifest["imported"]["margin_pct"])


def sample_records(results: Results) -> Iterator[dict[str, Any]]:
    """Each sample with its baseline: all that it takes to compute the overheads again."""
    for sample in results.samples:
        yield sample._asdict() | {"baseline": results.baselines[sample.workload, sample.stack]}


def _results(path: Path, content: bytes, baseline: str | None, margin_pct: float) -> Results:
    margin = validate_margin(margin_pct)
    named: list[tuple[str, object]] = []

    def noting_baselines() -> Iterator[Record]:
        for place, record in read_records(content):
            named.append((place, record.get("baseline") if isinstance(record, dict) else None))
            yield place, record

    try:
        samples = validate_samples(noting_baselines())
        if not samples:
            raise LabError("there are no samples in it.")
        baselines = _named_baselines(samples, named) if baseline is None else one_baseline(samples, baseline)
    except LabError as error:
        raise LabError(f"{path}: {error}") from None
    return Results(samples, baselines, margin)


def _named_baselines(samples: list[Sample], named: list[tuple[str, object]]) -> Baselines:
    baselines: dict[tuple[str, str], str] = {}
    stacks = dict.fromkeys(sample.stack for sample in samples)
    for sample, (place, value) in zip(samples, named, strict=True):
        if is_blank(value):
            raise LabError(
                f"{place}: the sample names no baseline. "
                f"Name the stack to compare with, as in layercost_baseline={samples[0].stack!r}."
            )
        name = as_name(f"{place}: baseline", value)
        if name not in stacks:
            hint = printable(suggestion(name, stacks))
            raise LabError(f"{place}: the baseline {name!r} is no stack of the samples. {hint}")
        earlier = baselines.setdefault((sample.workload, sample.stack), name)
        if earlier != name:
            raise LabError(
                f"{place}: {sample.workload!r} on {sample.stack!r} has the baseline {name!r} here, "
                f"but {earlier!r} above."
            )
    return baselines
