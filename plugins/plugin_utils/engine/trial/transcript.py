"""What the hosts answered during one attempt. Their output goes to disk at once, and never with the password."""

from __future__ import annotations

import gzip
import io
import itertools
import os
import zlib
from pathlib import Path

from ...common.errors import CannotRecord
from ...remote.script import Reply, Unreachable, last_lines

HIDDEN = "********"
# A server's own cause is seldom its last line.
LOG_LINES = 20
_TAIL_BYTES = 1 << 16


class Transcript:
    def __init__(self, raw_dir: Path, password: str) -> None:
        self._raw_dir = raw_dir
        self._password = password
        self._directory: Path | None = None
        self.facts: dict[str, str] = {}
        self.errors: list[str] = []
        self.write_error: CannotRecord | None = None
        self.swap_counts: dict[str, list[int]] = {}
        # Hosts that this attempt can do nothing more on.
        self.unreachable: set[str] = set()
        # Other hosts of its machines, which it could not ask to end their leftovers.
        self.uncleaned: set[str] = set()

    def add(self, host: str, reply: Reply) -> None:
        try:
            for name, content in reply.files.items():
                self._keep(name, content)
        except OSError as error:
            # Not raised yet, so that the trial's hosts are still cleaned up.
            self.write_error = CannotRecord(self._raw_dir, error.strerror)
            self.errors.append(str(self.write_error))
        self.facts |= reply.facts
        self.errors += [f"{host}: {error}".replace(self._password, HIDDEN) for error in reply.errors]
        counts = [int(reply.facts[key]) for key in ("swap.before", "swap.after") if key in reply.facts]
        self.swap_counts.setdefault(host, []).extend(counts)

    def add_unreachable(self, host: str, error: Unreachable) -> None:
        self.errors.append(f"{host}: {error}".replace(self._password, HIDDEN))
        self.unreachable.add(host)

    def path(self, name: str) -> Path:
        return (self._directory or self._raw_dir) / name

    def text(self, name: str) -> str:
        path = self.path(name)
        return path.read_text(errors="replace") if path.exists() else ""

    def status(self, process: str) -> str | None:
        """An exit status, "running" or "expired"; None if it never started."""
        return self.facts.get(f"{process}.status")

    def marks(self, process: str) -> dict[str, float]:
        """When each phase began or ended, by its host's clock."""
        words = (line.split() for line in self.text(f"{process}.err").splitlines() if line.startswith("@"))
        return {
            pair[0][1:]: float(pair[1]) for pair in words if len(pair) == 2 and pair[1].replace(".", "", 1).isdigit()
        }

    def describe_failure(self, process: str, time_limit: float) -> str:
        """Of a side that did not end well, as in "The server ..."."""
        status = self.status(process)
        if status == "expired" or "@expired" in self.text(f"{process}.err"):
            return f"was cut off at its time limit of {time_limit:g} s."
        killed = " (killed, perhaps for lack of memory)" if status == "137" else ""
        return f"ended with exit status {status}{killed}: {self.output_tail(process) or 'it printed nothing.'}"

    def output_tail(self, process: str) -> str:
        count = 3 if process.startswith("measure") else LOG_LINES
        own = "\n".join(line for line in self._tail(f"{process}.err").splitlines() if not line.startswith("@"))
        return last_lines(own, count) or last_lines(self._tail(f"{process}.out"), count)

    def _tail(self, name: str) -> str:
        if not self.path(name).exists():
            return ""
        with self.path(name).open("rb") as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            return stream.read().decode(errors="replace")

    def _keep(self, name: str, content: bytes) -> None:
        if self._directory is None:
            # A retry or a resume adds to what is there.
            self._directory = next(path for n in itertools.count(1) if not (path := self._raw_dir / str(n)).exists())
            self._directory.mkdir(parents=True)
        source = io.BytesIO(content)
        lines = gzip.GzipFile(fileobj=source) if name.endswith(".gz") else source
        password, hidden = self._password.encode(), HIDDEN.encode()
        with (self._directory / name.removesuffix(".gz")).open("wb") as stream:
            try:
                while block := lines.read(1 << 20) + lines.readline():
                    stream.write(block.replace(password, hidden))
            except (EOFError, gzip.BadGzipFile, zlib.error):
                self.errors.append(f"The output {name} arrived damaged.")
            if name.startswith("measure") and ".out" in name:
                stream.flush()
                os.fsync(stream.fileno())
