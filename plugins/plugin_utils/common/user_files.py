"""A file or directory of the user's that a benchmark needs, as an archive that is named by its content."""

from __future__ import annotations

import hashlib
import os
import tarfile
from pathlib import Path
from typing import IO

from .errors import LabError


class _Digest:
    def __init__(self, copy: IO[bytes] | None) -> None:
        self.sha256 = hashlib.sha256()
        self._copy = copy

    def write(self, block: bytes) -> None:
        self.sha256.update(block)
        if self._copy:
            self._copy.write(block)


def user_path(path: str) -> Path:
    """A path as the user means it: relative to the directory that they ran Ansible from."""
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (resolve() would follow links)


def directory_path(path: str, variable: str) -> Path:
    """One that the controller writes to. An empty value is usually a variable of the shell's that was not set."""
    if not path.strip() or user_path(path).parent == user_path(path):
        raise LabError(f"{variable}: name a directory other than the root, and not {path!r}.")
    return user_path(path)


def pack(path: Path, archive: IO[bytes] | None = None) -> str:
    """Returns the archive's SHA-256, in which no time and no owner has a part."""
    digest = _Digest(archive)
    try:
        with tarfile.open(fileobj=digest, mode="w|", format=tarfile.GNU_FORMAT) as tar:  # type: ignore[call-overload]
            tar.add(path.resolve(strict=True), path.name, filter=_neutral)
    except OSError as error:
        raise LabError(f"cannot read {error.filename or path}: {error.strerror}.") from None
    return digest.sha256.hexdigest()


def _neutral(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    if member.isdev() or member.name.endswith("/.git"):
        return None
    member.mode = 0o755 if member.isdir() or member.mode & 0o100 else 0o644
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    # Not zero, which some programs take for a file that is missing.
    member.mtime = 1735689600
    return member
