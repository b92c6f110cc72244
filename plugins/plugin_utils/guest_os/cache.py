"""The controller's cache of verified images. An entry is a directory, which appears whole or not at all."""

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
    part: str  # disk, kernel or initrd
    location: str
    checksum: str
    may_be_unlisted: bool = False
    # Those that a disk may have.
    formats: tuple[str, ...] = ("qcow2", "raw")


def key_of(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:24]


def read_record(path: Path) -> dict[str, Any]:
    try:
        record = json.loads(path.read_text())
    except (FileNotFoundError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def _stamp(path: Path) -> list[int]:
    """Changes whenever the content does, so that an unchanged file is not hashed again."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


class Cache:
    def __init__(self, cache_dir: Path, *, check_mode: bool, say: Callable[[str], None]) -> None:
        self.directory = cache_dir / "guest-images"
        self.check_mode = check_mode
        self.changed = False
        self._say = say
        self._is_locked = False

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Locking the directory leaves no file behind. Its holder may ask again."""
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
        """The file's path, its sha256 and a disk's format; None where check mode would have to make it."""
        if not is_url(source.location) and not Path(source.location).is_file():
            raise LabError(f"There is no file {source.location} on the controller.")
        # A checksum file on the controller counts by its content, so that an edit is not ignored.
        listing = read_text(source.checksum) if source.checksum.startswith("/") else ""
        entry = self.directory / key_of(source.part, source.location, source.checksum, listing)
        if found := self._look_up(source, entry):
            return found
        if self.check_mode:
            self.changed = True
            return None
        with self.lock():
            if not (self._look_up(source, entry) or (is_url(source.location) and _recognize(entry, CONTENT))):
                self._fill(entry, lambda partial: self._make(source, partial))
            if found := self._look_up(source, entry):
                return found
        raise LabError(f"{source.location} changed while it was read. Try again when it is complete.")

    def derive(
        self, key: str, name: str, make: Callable[[Path], dict[str, Any]], *, tool: Callable[[], object]
    ) -> dict[str, Any] | None:
        """The path of a private file that `make` writes, and what it said of it. `tool` raises if it could not run."""
        entry = self.directory / key

        def look_up() -> dict[str, Any] | None:
            record, path = read_record(entry / RECORD), entry / name
            return (
                {"path": str(path), **record["file"]} if path.exists() and record.get("stamp") == _stamp(path) else None
            )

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
            if not (look_up() or _recognize(entry, name)):
                self._fill(entry, fill)
            return look_up()

    def _look_up(self, source: Source, entry: Path) -> dict[str, str] | None:
        record = read_record(entry / RECORD)
        path = Path(source.location) if record.get("in_place") else entry / CONTENT
        if not record or not path.exists() or record.get("stamp") != _stamp(path):
            return None
        if not is_url(source.location) and record.get("source_stamp") != _stamp(Path(source.location)):
            return None
        if source.part == "disk" and record["file"]["format"] not in source.formats:
            # It was cached for another hypervisor, and this says why it does not suit this one.
            disks.disk_format(path, source.location, source.formats)
        return {"path": str(path), **record["file"]}

    def _fill(self, entry: Path, make: Callable[[Path], dict[str, Any]]) -> None:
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

    def _make(self, source: Source, partial: Path) -> dict[str, Any]:
        location, content = source.location, partial / CONTENT
        expected = _expected_digest(source)
        record: dict[str, Any] = {"location": location}
        if is_url(location):
            self._say(f"Downloading {location}, once.")
            path = content
            sha256 = verified_sha256(_saved(chunks(location), path), expected, location)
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


def _recognize(entry: Path, name: str) -> bool:
    """A cache that was copied to another controller has new stamps, and must work there with no network."""
    record, path = read_record(entry / RECORD), entry / name
    if not ("file" in record and path.exists()):
        return False
    if verified_sha256(chunks(str(path)), None, str(path)) != record["file"]["sha256"]:
        return False
    write_atomically(entry / RECORD, strict_json(record | {"stamp": _stamp(path)}))
    return True


def _sync(path: Path) -> None:
    with path.open("rb") as stream:
        os.fsync(stream.fileno())


def _expected_digest(source: Source) -> str | None:
    if not source.checksum:
        return None
    name = file_name(source.location)
    digest = given_digest(source.checksum) or listed_digest(
        read_text(source.checksum), name, bare=source.part == "disk"
    )
    if digest is None and not source.may_be_unlisted:
        raise LabError(f"The checksum file {source.checksum} has no SHA-256 or SHA-512 for {name}.")
    return digest


def _saved(content: Iterator[bytes], path: Path) -> Iterator[bytes]:
    with path.open("wb") as stream:
        for chunk in content:
            stream.write(chunk)
            yield chunk
