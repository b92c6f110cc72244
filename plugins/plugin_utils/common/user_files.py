"""Resolves the paths that users give, and packs their files for a benchmark into an archive named by its content."""

from __future__ import annotations

import hashlib
import os
import tarfile
from pathlib import Path
from typing import IO

from .errors import LabError


class _Digest:
    """A writable stream that hashes what it is given, and passes it on to `copy` if there is one."""

    def __init__(self, copy: IO[bytes] | None) -> None:
        self.sha256 = hashlib.sha256()
        self._copy = copy

    def write(self, block: bytes) -> None:
        self.sha256.update(block)
        if self._copy:
            self._copy.write(block)


def user_path(path: str) -> Path:
    """The absolute form of a user's path, which is relative to the directory that they ran Ansible from."""
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (resolve() would follow links)


def directory_path(path: str, variable: str) -> Path:
    """Like `user_path`, for a directory that the controller writes to. `variable` names it in the error message.

    The root is refused, and so is an empty value, which usually comes from a shell variable that was not set.
    """
    if not path.strip() or user_path(path).parent == user_path(path):
        raise LabError(f"{variable}: name a directory other than the root, and not {path!r}.")
    return user_path(path)


def pack(path: Path, archive: IO[bytes] | None = None) -> str:
    """Pack a file or directory as a tar archive, and return its SHA-256. It is written to `archive` if that is given.

    The archive holds no real times or owners, so the same content always gives the same hash.
    """
    digest = _Digest(archive)
    try:
        with tarfile.open(fileobj=digest, mode="w|", format=tarfile.GNU_FORMAT) as tar:  # type: ignore[call-overload]
            tar.add(path.resolve(strict=True), path.name, filter=_normalized)
    except OSError as error:
        raise LabError(f"cannot read {error.filename or path}: {error.strerror}.") from None
    return digest.sha256.hexdigest()


def _normalized(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    """Reset a member's mode, owner and time. Returns None to leave out devices and .git."""
    if member.isdev() or member.name.endswith("/.git"):
        return None
    member.mode = 0o755 if member.isdir() or member.mode & 0o100 else 0o644
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    # A fixed time that is not zero, because some programs take zero for a missing file.
    member.mtime = 1735689600
    return member
