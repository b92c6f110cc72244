"""The directory that holds one run. docs/run-directory.md describes its format."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ..common.errors import CannotRecord, LabError
from ..common.files import locked, strict_json, write_atomically
from ..common.json_types import WrongType
from .journal import Journal
from .manifest import check_manifest, line_of

FORMAT = 1
# Links in the directory of results: to the newest run, and to the newest that the playbook `report` made.
LATEST = "latest"
LATEST_REPORT = "latest-report"


def timestamp() -> str:
    """Return the current time in UTC, as run.json and the journal store it."""
    return datetime.now(UTC).isoformat(timespec="milliseconds")


class RunDirectory:
    """The files of one run: the manifest run.json, the journal, and the raw output of each trial."""

    def __init__(self, path: Path) -> None:
        # Resolved, so that a run opened through `latest` stays the same run when that link moves.
        self.path = path.resolve()
        self.journal = Journal(self.path / "trials.jsonl")
        self.raw = self.path / "raw"
        self._manifest = self.path / "run.json"

    @classmethod
    def create(
        cls, results_dir: Path, name: str, manifest: dict[str, Any], links: Sequence[str] = (LATEST,)
    ) -> RunDirectory:
        """Make a new run under results_dir, and point the symbolic links of these names at it."""
        for link_name in links:
            link = results_dir / link_name
            if link.exists() and not link.is_symlink():
                raise LabError(f"{link} is not a symbolic link, so it cannot point at the new run. Move it away.")
        try:
            run = cls(_new_directory(results_dir, name))
        except OSError as error:
            raise LabError(f"Cannot make a run directory in {results_dir}: {error.strerror}.") from error
        run.raw.mkdir()
        run.journal.path.touch()
        header = {"format": FORMAT, "id": run.path.name, "created": timestamp()}
        write_atomically(run._manifest, strict_json(header | manifest))
        for link_name in links:
            new_link = results_dir / f".{link_name}.{os.getpid()}"
            new_link.symlink_to(run.path.name)
            new_link.replace(results_dir / link_name)
        return run

    def manifest(self) -> dict[str, Any]:
        """Return the content of run.json. Raises LabError if it is missing, damaged or of another format."""
        try:
            content = self._manifest.read_bytes()
            manifest = json.loads(content)
        except OSError as error:
            raise LabError(f"{self.path} is not a run directory: run.json: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise LabError(f"{self._manifest} is not JSON: {error}.") from error
        found = manifest.get("format") if isinstance(manifest, dict) else None
        if found != FORMAT:
            raise LabError(f"{self._manifest} has format {found}, and this release reads format {FORMAT}.")
        try:
            check_manifest(manifest)
        except WrongType as error:
            raise LabError(f"{self._manifest}, line {line_of(content, error.place)}: {error}.") from None
        return dict(manifest)

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        """Yield the content of run.json, and write it back afterwards. The workers of other hosts wait meanwhile."""
        with locked(self.lock_file("manifest")):
            manifest = self.manifest()
            yield manifest
            try:
                write_atomically(self._manifest, strict_json(manifest))
            except OSError as error:
                raise CannotRecord(self._manifest, error.strerror) from error

    def lock_file(self, name: str) -> Path:
        """Return the path of the run's lock file of that name."""
        locks = self.path / ".locks"
        locks.mkdir(exist_ok=True)
        return locks / name


def _new_directory(results_dir: Path, name: str) -> Path:
    """Make a directory named after the time and the experiment. If that name is taken, a number is added."""
    results_dir.mkdir(parents=True, exist_ok=True)
    slug = re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-")[:40] or "run"
    stem = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{slug}"
    candidates = (results_dir / (stem if n == 1 else f"{stem}-{n}") for n in itertools.count(1))
    while True:
        path = next(candidates)
        try:
            path.mkdir()
        except FileExistsError:
            continue
        return path
