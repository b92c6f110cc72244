"""The controller's cache of verified guest images, and of files that are made from them.

An entry is a directory with one file and a record.json about it. It is made under another name and then renamed, so it
is either complete or absent.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.errors import LabError
from ..common.files import strict_json, write_atomically
from . import disks
from .checksums import given_digest, listed_digest, verified_sha256
from .download import chunks, file_name, is_url, read_text

RECORD = "record.json"
CONTENT = "content"


@dataclass(frozen=True)
class Source:
    """One file that a guest boots from: where to get it, and how to verify it."""

    part: str  # disk, kernel or initrd
    # A URL, or an absolute path on the controller.
    location: str
    # A digest such as sha256:HEX, the location of a checksum file, or empty for no check.
    checksum: str
    # Whether the file is accepted unchecked if the checksum file has no line for it.
    may_be_unlisted: bool = False
    # The disk formats that the guest's hypervisor can use.
    formats: tuple[str, ...] = ("qcow2", "raw")


def key_of(*texts: str) -> str:
    """A name for a cache entry: a hash of the texts that decide its content."""
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:24]


def read_record(path: Path) -> dict[str, Any]:
    """The JSON object in a file. It is empty if the file is missing or damaged."""
    try:
        record = json.loads(path.read_text())
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def _stamp(path: Path) -> list[int]:
    """A file's size and times. They change whenever its content does, so an unchanged file need not be hashed again."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class ImageCache:
    """The cache of guest images, as one task uses it.

    `changed` becomes true when an entry is made, or would be in check mode. `say` shows a message to the user.
    """

    def __init__(self, cache_dir: Path, *, check_mode: bool, say: Callable[[str], None]) -> None:
        self.directory = cache_dir / "guest-images"
        self.check_mode = check_mode
        self.changed = False
        # In check mode, the locations that would have been read.
        self.unfetched: list[str] = []
        self._say = say
        self._is_locked = False

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Lock the cache against other processes. Calls may be nested.

        The lock is on the directory, so it leaves no file behind.
        """
        if self._is_locked:
            yield
            return
        self.directory.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.directory, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            self._is_locked = True
            yield
        finally:
            self._is_locked = False
            os.close(descriptor)

    def provide(self, source: Source) -> dict[str, str] | None:
        """Download, verify and unpack a source, unless the cache has it.

        Returns the file's `path`, its `sha256` and, for a disk, its `format`. Returns None if check mode would have to
        fetch it. A file on the controller that needs no unpacking is used where it is.
        """
        if not is_url(source.location) and not Path(source.location).is_file():
            raise LabError(f"There is no file {source.location} on the controller.")
        # The content of a checksum file on the controller is part of the key, so that an edit to it is not ignored.
        listing = read_text(source.checksum) if source.checksum.startswith("/") else ""
        entry = self.directory / key_of(source.part, source.location, source.checksum, listing)
        if found := self._look_up(source, entry):
            return found
        if self.check_mode:
            if is_url(source.location) and _has_recorded_content(entry, CONTENT):
                return {"path": str(entry / CONTENT), **read_record(entry / RECORD)["file"]}
            self.changed = True
            self.unfetched += [source.location, source.checksum]
            return None
        with self.lock():
            # Another process may have made the entry while this one waited for the lock.
            if not (self._look_up(source, entry) or (is_url(source.location) and _revalidate(entry, CONTENT))):
                self._create_entry(entry, lambda partial: self._fetch(source, partial))
            if found := self._look_up(source, entry):
                return found
        raise LabError(f"{source.location} changed while it was read. Try again when it is complete.")

    def derive(
        self, key: str, name: str, make: Callable[[Path], dict[str, Any]], *, tool: Callable[[], object]
    ) -> dict[str, Any] | None:
        """Make the file `name` in the entry `key`, which only its owner can read, unless the cache has it.

        `make` writes the file at the path that it is given, and returns a dictionary about it. The result is that
        dictionary with `path` added, or None if check mode would have to make the file. `tool` is called first, also in
        check mode, and must raise if the program that `make` needs is missing.
        """
        entry = self.directory / key

        def look_up() -> dict[str, Any] | None:
            record = read_record(entry / RECORD)
            path = entry / name
            if path.exists() and record.get("stamp") == _stamp(path):
                return {"path": str(path), **record["file"]}
            return None

        def fill(partial: Path) -> dict[str, Any]:
            file = make(partial / name)
            _sync(partial / name)
            return {"file": file, "stamp": _stamp(partial / name)}

        if found := look_up():
            return found
        tool()
        if self.check_mode:
            self.changed = True
            return None
        with self.lock():
            if not (look_up() or _revalidate(entry, name)):
                self._create_entry(entry, fill)
            return look_up()

    def _look_up(self, source: Source, entry: Path) -> dict[str, str] | None:
        """What `provide` returns for an entry, or None if it is missing or one of its files has changed."""
        record = read_record(entry / RECORD)
        path = Path(source.location) if record.get("in_place") else entry / CONTENT
        if not record or not path.exists() or record.get("stamp") != _stamp(path):
            return None
        if not is_url(source.location) and record.get("source_stamp") != _stamp(Path(source.location)):
            return None
        if source.part == "disk" and record["file"]["format"] not in source.formats:
            # The disk was cached for another hypervisor. This raises a LabError that says why it does not suit this
            # one.
            disks.disk_format(path, source.location, source.formats)
        return {"path": str(path), **record["file"]}

    def _create_entry(self, entry: Path, make: Callable[[Path], dict[str, Any]]) -> None:
        """Let `make` fill a temporary directory and return its record, and then rename that directory to `entry`."""
        partial = self.directory / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        try:
            partial.mkdir(mode=0o700)
            write_atomically(partial / RECORD, strict_json(make(partial)))
            shutil.rmtree(entry, ignore_errors=True)
            partial.rename(entry)
            self.changed = True
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def _fetch(self, source: Source, partial: Path) -> dict[str, Any]:
        """Download, verify and unpack a source into the directory `partial`, and return the entry's record."""
        location = source.location
        content = partial / CONTENT
        expected = _expected_digest(source)
        record: dict[str, Any] = {"location": location}
        if is_url(location):
            self._say(f"Downloading {location}, once.")
            path = content
            sha256 = verified_sha256(_write_through(chunks(location), path), expected, location)
        else:
            path = Path(location)
            record["source_stamp"] = _stamp(path)
            sha256 = verified_sha256(chunks(location), expected, location)
        # A kernel and an initrd stay as they are, because the kernel unpacks both.
        if source.part == "disk" and disks.is_packed(path, source.formats):
            unpacked = partial / "unpacked"
            sha256 = verified_sha256(disks.decompress(path, unpacked, location), None, location)
            path = unpacked.replace(content)
        file = {"sha256": sha256}
        if source.part == "disk":
            file["format"] = disks.disk_format(path, location, source.formats)
        else:
            disks.check_content(path, location)
        if path == content:
            _sync(path)
        return record | {"file": file, "in_place": path != content, "stamp": _stamp(path)}


def _revalidate(entry: Path, name: str) -> bool:
    """If an entry's file still has its recorded SHA-256, record its new stamp and return True.

    The files of a cache that was copied to another controller have new times, and must be usable there without a
    network.
    """
    if not _has_recorded_content(entry, name):
        return False
    write_atomically(entry / RECORD, strict_json(read_record(entry / RECORD) | {"stamp": _stamp(entry / name)}))
    return True


def _has_recorded_content(entry: Path, name: str) -> bool:
    record = read_record(entry / RECORD)
    path = entry / name
    if not ("file" in record and path.exists()):
        return False
    return bool(verified_sha256(chunks(str(path)), None, str(path)) == record["file"]["sha256"])


def _sync(path: Path) -> None:
    with path.open("rb") as stream:
        os.fsync(stream.fileno())


def _expected_digest(source: Source) -> str | None:
    """The digest that a source must have, or None if it is not to be checked."""
    if not source.checksum:
        return None
    name = file_name(source.location)
    digest = given_digest(source.checksum) or listed_digest(
        read_text(source.checksum), name, bare=source.part == "disk"
    )
    if digest is None and not source.may_be_unlisted:
        raise LabError(f"The checksum file {source.checksum} has no SHA-256 or SHA-512 for {name}.")
    return digest


def _write_through(content: Iterator[bytes], path: Path) -> Iterator[bytes]:
    """Yield the chunks, and write them to the file as they pass."""
    with path.open("wb") as stream:
        for chunk in content:
            stream.write(chunk)
            yield chunk
