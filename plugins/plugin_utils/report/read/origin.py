"""Says which run measured the samples in a run directory, and when.

That is not always the directory's own run. A copy with another baseline holds the samples of the run that it was made
from, and an imported samples.csv names the run that wrote it.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...model.run_directory import RunDirectory
from ...model.run_times import time_in_id, utc_text
from ..model import Results


class RunStamp(NamedTuple):
    """The id of a run, and the time at which it began, as model/run_times.py spells it."""

    id: str
    created: str


@dataclass(frozen=True)
class Origin:
    """Where the samples of a run directory come from."""

    # The name of the experiment, or that of the imported file without its extension.
    experiment: str
    # The run of all samples that name none themselves.
    own: RunStamp
    # The runs that imported samples name, by workload and stack.
    named: dict[tuple[str, str], RunStamp]

    def run_of(self, workload: str, stack: str) -> RunStamp:
        """Return the run that measured a workload on a stack."""
        return self.named.get((workload, stack), self.own)

    @property
    def newest(self) -> RunStamp:
        """The run that stands for the whole directory. Of several that imported samples name, it is the newest."""
        return max(self.named.values(), key=lambda run: run.created, default=self.own)


def read_origin(run: RunDirectory, results: Results) -> Origin:
    """Return the origin of the results that were read from a run directory."""
    manifest = run.manifest()
    own = RunStamp(manifest["id"], utc_text(f"{run.path / 'run.json'}: created", manifest["created"]))
    if results.copy_of:
        # A copy keeps the id of the measured run, and its time only as a part of that id.
        own = RunStamp(results.copy_of, time_in_id(results.copy_of) or own.created)
    imported = manifest.get("imported")
    experiment = Path(imported["file"]).stem if imported else manifest["plan"].get("name", "")
    named = {
        (sample.workload, sample.stack): RunStamp(sample.run_id, sample.run_created)
        for sample in results.samples
        if sample.run_id and sample.run_created
    }
    return Origin(experiment, own, named)
