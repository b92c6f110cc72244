"""What an attempt brought back, and whether that amounts to a result."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import LabError
from ..journal import Flag
from ..parsers import parse
from ..plan.model import Workload
from ..remote import Reply, Unreachable, last_lines
from ..runtimes import Seen
from .sides import Side


@dataclass
class Result:
    metrics: list[dict[str, Any]] = field(default_factory=list)
    observed: dict[str, Any] = field(default_factory=dict)
    flags: list[Flag] = field(default_factory=list)


class Evidence:
    def __init__(self, raw_dir: Path, workload: Workload, sides: Mapping[str, Side]) -> None:
        self._raw_dir = raw_dir
        self._workload = workload
        self._sides = sides
        self._all = Reply()
        self._swap_counts: dict[str, list[int]] = {}
        self._directory: Path | None = None
        self.errors: list[str] = []
        # Hosts that this attempt can do nothing more on.
        self.unreachable: set[str] = set()
        # Other hosts of its machines, which it could not ask to end their leftovers.
        self.unreaped: set[str] = set()

    def add(self, host: str, reply: Reply) -> None:
        for name, content in reply.files.items():
            self._keep(name, content)
        self._all.facts |= reply.facts
        self._all.files |= reply.files
        self.errors += [f"{host}: {error}" for error in reply.errors]
        counts = [int(reply.facts[key]) for key in ("swap.before", "swap.after") if key in reply.facts]
        self._swap_counts.setdefault(host, []).extend(counts)

    def add_silence(self, host: str, error: Unreachable) -> None:
        self.errors.append(f"{host}: {error}")
        self.unreachable.add(host)

    def result(self) -> Result:
        """Raises LabError with the cause, unless the benchmark ran to its end on the planned stack."""
        self._check_ending()
        seen = {name: Seen.read(self._all.text(f"{name}.err")) for name in self._sides}
        observed = {name: side.runtime.verify(seen[name], self._all.facts) for name, side in self._sides.items()}
        metrics = [dict(metric) for metric in parse(self._workload.parser, self._all.text("measure.out"))]
        if all(metric["metric"] != self._workload.headline for metric in metrics):
            raise LabError(f"The benchmark's output lacks its headline metric, {self._workload.headline}.")
        return Result(metrics, observed, [*self._flags(seen)])

    def _check_ending(self) -> None:
        server, measure = (self._all.facts.get(f"{side}.status") for side in ("server", "measure"))
        # A server that died may have left its port to another program, which the client then measured.
        if server not in (None, "running"):
            raise LabError(f"The server {self._ending('server')}")
        if measure not in (None, "0"):
            raise LabError(f"The benchmark {self._ending('measure')}")
        if self.errors:
            # Later errors only follow from the first.
            raise LabError(f"{self.errors[0]} {self._last_words('server') if measure is None else ''}".strip())
        if "server" in self._sides and server is None:
            raise LabError("The server was gone before the trial ended.")

    def _ending(self, side: str) -> str:
        status = self._all.facts[f"{side}.status"]
        if status == "expired" or "@expired" in self._all.text(f"{side}.err"):
            return f"was cut off at its time limit of {self._workload.time_limit:g} s."
        killed = " (killed, perhaps for lack of memory)" if status in ("137", "running") else ""
        return f"ended with exit status {status}{killed}: {self._last_words(side) or 'it printed nothing.'}"

    def _last_words(self, side: str) -> str:
        own = "\n".join(line for line in self._all.text(f"{side}.err").splitlines() if not line.startswith("@"))
        return last_lines(own) or last_lines(self._all.text(f"{side}.out"))

    def _flags(self, seen: dict[str, Seen]) -> Iterator[Flag]:
        for host, counts in self._swap_counts.items():
            if counts and counts[-1] != counts[0]:
                yield Flag(flag="swapped", subject=host, detail=f"{host} swapped during a trial.")
        for host in sorted(self.unreaped):
            detail = f"{host} did not answer, so an interrupted benchmark may still have run on it during a trial."
            yield Flag(flag="not_reaped", subject=host, detail=detail)
        for name, side in self._sides.items():
            for flag, detail in side.runtime.doubts(seen[name]):
                yield Flag(flag=flag, subject=side.runtime.placement.stack.name, detail=detail)

    def _keep(self, name: str, content: bytes) -> None:
        if self._directory is None:
            # A retry or a resume adds to what is there.
            self._directory = next(path for n in itertools.count(1) if not (path := self._raw_dir / str(n)).exists())
            self._directory.mkdir(parents=True)
        with (self._directory / name).open("wb") as stream:
            stream.write(content)
            if name == "measure.out":
                stream.flush()
                os.fsync(stream.fileno())
