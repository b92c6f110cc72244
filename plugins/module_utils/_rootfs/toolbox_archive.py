# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Turns the tar of any root filesystem into a toolbox."""

from __future__ import annotations

import hashlib
import io
import posixpath
import tarfile
from pathlib import Path

# The directories that runtimes mount on, with their modes. They must exist, because `native` cannot write to a toolbox.
DIRECTORIES = {".layercost": 0o755, "dev": 0o755, "proc": 0o555, "sys": 0o555, "tmp": 0o1777, "work": 0o755}
# Files that come from the building machine. They would change the toolbox's digest, and could reveal private settings.
BUILDER_FILES = {".dockerenv", "etc/hostname", "etc/hosts", "etc/resolv.conf", "etc/apt/sources.list"}


def member_path(member: tarfile.TarInfo) -> str:
    """A tar member's normalized path, without a leading `/` or `./`."""
    return posixpath.normpath("/" + member.name).lstrip("/")


def read_member(archive: Path, *paths: str) -> bytes | None:
    """The content of the first regular file in the tar that has one of these paths, or None."""
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and member_path(member) in paths and (stream := tar.extractfile(member)):
                return stream.read()
    return None


def package_versions(archive: Path, names: list[str]) -> dict[str, str]:
    """The version of each of the named Debian packages that is installed in a root filesystem's tar."""
    status = (read_member(archive, "var/lib/dpkg/status") or b"").decode(errors="replace")
    packages = (
        dict(line.split(": ", 1) for line in text.splitlines() if ": " in line) for text in status.split("\n\n")
    )
    return {package["Package"]: package["Version"] for package in packages if package.get("Package") in names}


def write_toolbox(source: Path, target: Path, additions: dict[str, bytes]) -> str:
    """Copy the tar `source` to `target` as a toolbox, and return the SHA-256 of the result.

    Device files and BUILDER_FILES are left out. DIRECTORIES are made empty, and the files in `additions` are added.
    """
    with tarfile.open(source) as old, tarfile.open(target, "w", format=tarfile.GNU_FORMAT) as new:
        for member in old:
            path = member_path(member)
            if not (member.isdev() or path in BUILDER_FILES or path.split("/")[0] in DIRECTORIES):
                new.addfile(member, old.extractfile(member) if member.isfile() else None)
        for path, mode in DIRECTORIES.items():
            directory = tarfile.TarInfo(f"./{path}")
            directory.type = tarfile.DIRTYPE
            directory.mode = mode
            new.addfile(directory)
        for path, content in additions.items():
            file = tarfile.TarInfo(f"./{path}")
            file.size = len(content)
            file.mode = 0o755 if content.startswith(b"\x7fELF") else 0o644
            new.addfile(file, io.BytesIO(content))
    digest = hashlib.sha256()
    with target.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
