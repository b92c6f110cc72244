"""The hosts' replies during one attempt. Output is written to disk at once, with the password blanked."""

from __future__ import annotations

import gzip
import io
import itertools
import os
import zlib
from collections.abc import Mapping
from pathlib import Path

from ...common.errors import CannotRecord
from ...remote.script import Reply, Unreachable, last_lines

HIDDEN = "********"
# How many lines of a server's log a message quotes. The cause of its failure is seldom in the last line.
LOG_LINES = 20
_TAIL_BYTES = 1 << 16


class Transcript:
    """Collects the facts, errors and files of all replies to one attempt.

    A process NAME has the files NAME.out and NAME.err. They are kept in a numbered directory in its trial's raw
    directory. `raw_dirs` has that of each of the attempt's trials, by the prefix of its processes' names, which the
    names of the files on disk leave out. An attempt at a single trial has the empty prefix.
    """

    def __init__(self, raw_dirs: Mapping[str, Path], password: str) -> None:
        self._raw_dirs = raw_dirs
        self._password = password
        # The numbered directories that have been made, by prefix.
        self._directories: dict[str, Path] = {}
        self.facts: dict[str, str] = {}
        self.errors: list[str] = []
        # Set if the controller could not write a file. The scheduler raises it after the attempt.
        self.write_error: CannotRecord | None = None
        # For each host, every reading of how many pages it has swapped since its boot.
        self.swap_counts: dict[str, list[int]] = {}
        # The id of each host's boot, as of its latest reply.
        self.boot_ids: dict[str, str] = {}
        # The hosts on which this attempt can do nothing more.
        self.unreachable: set[str] = set()
        # Other hosts of the attempt's machines, which could not be reached to kill their leftover processes.
        self.uncleaned: set[str] = set()

    def add(self, host: str, reply: Reply) -> None:
        """Record a host's reply, and write its files to disk."""
        try:
            for name, content in reply.files.items():
                self._write_file(name, content)
        except OSError as error:
            # Not raised yet, so that the trial's hosts are still cleaned up.
            self.write_error = CannotRecord(next(iter(self._raw_dirs.values())), error.strerror)
            self.errors.append(str(self.write_error))
        self.facts |= reply.facts
        if "boot_id" in reply.facts:
            self.boot_ids[host] = reply.facts["boot_id"]
        self.errors += [f"{host}: {error}".replace(self._password, HIDDEN) for error in reply.errors]
        counts = [int(reply.facts[key]) for key in ("swap.before", "swap.after") if key in reply.facts]
        self.swap_counts.setdefault(host, []).extend(counts)

    def add_unreachable(self, host: str, error: Unreachable) -> None:
        """Record that a host did not answer."""
        self.errors.append(f"{host}: {error}".replace(self._password, HIDDEN))
        self.unreachable.add(host)

    @property
    def swapping_hosts(self) -> list[str]:
        """The hosts that swapped between the attempt's first reading of them and its last."""
        return [host for host, counts in self.swap_counts.items() if counts and counts[-1] != counts[0]]

    def plain_name(self, name: str) -> str:
        """Return the name of a process or file without its trial's prefix, which changes from round to round."""
        return name.removeprefix(self._prefix_of(name))

    def path(self, name: str) -> Path:
        """Return the path of one of the attempt's files, whether or not it exists."""
        prefix = self._prefix_of(name)
        return self._directories.get(prefix, self._raw_dirs[prefix]) / self.plain_name(name)

    def text(self, name: str) -> str:
        """Return the content of one of the attempt's files, or an empty string if it does not exist."""
        path = self.path(name)
        return path.read_text(errors="replace") if path.exists() else ""

    def status(self, process: str) -> str | None:
        """Return a process's exit status, or "running" or "expired". Returns None if it never started."""
        return self.facts.get(f"{process}.status")

    def marks(self, process: str) -> dict[str, float]:
        """Return the time of each mark of a process, by its host's clock.

        A mark is a line such as "@began 1700000000.25" on its standard error.
        """
        words = (line.split() for line in self.text(f"{process}.err").splitlines() if line.startswith("@"))
        return {
            pair[0][1:]: float(pair[1]) for pair in words if len(pair) == 2 and pair[1].replace(".", "", 1).isdigit()
        }

    def describe_failure(self, process: str, time_limit: float) -> str:
        """Return how a process failed, as the rest of a sentence that begins with a subject such as "The server"."""
        status = self.status(process)
        if status == "expired" or "@expired" in self.text(f"{process}.err"):
            return f"was cut off at its time limit of {time_limit:g} s."
        killed = " (killed, perhaps for lack of memory)" if status == "137" else ""
        return f"ended with exit status {status}{killed}: {self.output_tail(process) or 'it printed nothing.'}"

    def output_tail(self, process: str) -> str:
        """Return the last lines of a process's standard error without its marks, or else of its standard output."""
        count = 3 if self._is_measuring(process) else LOG_LINES
        stderr = "\n".join(line for line in self._tail(f"{process}.err").splitlines() if not line.startswith("@"))
        return last_lines(stderr, count) or last_lines(self._tail(f"{process}.out"), count)

    def _prefix_of(self, name: str) -> str:
        return next(prefix for prefix in self._raw_dirs if name.startswith(prefix))

    def _is_measuring(self, name: str) -> bool:
        """Whether the name is that of a process that measures, or of one of its files."""
        return self.plain_name(name).startswith("measure")

    def _tail(self, name: str) -> str:
        """Return the end of one of the attempt's files, without reading all of it."""
        if not self.path(name).exists():
            return ""
        with self.path(name).open("rb") as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
            return stream.read().decode(errors="replace")

    def _write_file(self, name: str, content: bytes) -> None:
        """Write a file of a reply to disk, decompressed and with the password blanked."""
        prefix = self._prefix_of(name)
        if prefix not in self._directories:
            # Each attempt takes the next free number, so a retry or a resume keeps the output of those before it.
            numbered = (self._raw_dirs[prefix] / str(number) for number in itertools.count(1))
            self._directories[prefix] = next(path for path in numbered if not path.exists())
            self._directories[prefix].mkdir(parents=True)
        source = io.BytesIO(content)
        lines = gzip.GzipFile(fileobj=source) if name.endswith(".gz") else source
        password, hidden = self._password.encode(), HIDDEN.encode()
        with self.path(name.removesuffix(".gz")).open("wb") as stream:
            try:
                # A block ends at the end of a line, so the password is never split between two.
                while block := lines.read(1 << 20) + lines.readline():
                    stream.write(block.replace(password, hidden))
            except (EOFError, gzip.BadGzipFile, zlib.error):
                self.errors.append(f"The output {name} arrived damaged.")
            if self._is_measuring(name) and ".out" in name:
                stream.flush()
                os.fsync(stream.fileno())
