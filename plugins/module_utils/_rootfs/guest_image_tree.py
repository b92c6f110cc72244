# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The files of a guest image, while they are still a directory on the controller."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from .bootstrap import BuildError

if TYPE_CHECKING:
    from pathlib import Path

# Files that mmdebstrap copies from the controller, and files that packages generate and no two guests may share.
FILES_TO_DELETE = (
    "etc/apt/apt.conf.d/*mmdebstrap*",
    "etc/apt/apt.conf.d/*proxy*",
    "etc/apt/sources.list",
    "etc/docker/key.json",
    "etc/ssh/ssh_host_*",
    "var/lib/dbus/machine-id",
    "var/lib/systemd/random-seed",
    "var/log/*.log",
    "var/log/apt/*",
)
FILES_TO_RESET = {
    "/etc/hostname": b"localhost\n",
    "/etc/hosts": b"127.0.0.1 localhost\n::1 localhost\n",
    "/etc/machine-id": b"",
    "/etc/resolv.conf": b"",
}


class ImageTree:
    """The directory that becomes an image's root filesystem."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def write(self, path: str, content: bytes, mode: int = 0o644) -> None:
        """Write a file at this path in the image, replacing any file or link that is there."""
        target = self._resolve_inside(self.root / path.lstrip("/"))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.unlink(missing_ok=True)
            target.write_bytes(content)
        except OSError as error:
            raise BuildError(f"cannot write {path}: {error.strerror}.") from error
        target.chmod(mode)

    def remove_builder_traces(self) -> None:
        """Remove the controller's name, resolver, proxy and mirror from the image, and the keys and ids made in it."""
        for pattern in FILES_TO_DELETE:
            for path in list(self.root.glob(pattern)):
                self._resolve_inside(path).unlink()
        for name, content in FILES_TO_RESET.items():
            # A link was put there by a package, such as systemd-resolved, and stays.
            if not (self.root / name.lstrip("/")).is_symlink():
                self.write(name, content)

    def size(self) -> int:
        """An upper bound on the bytes that the files take in a filesystem with blocks of 4 KiB."""
        return sum(path.lstat().st_size + 4096 for path in self.root.rglob("*"))

    def _resolve_inside(self, path: Path) -> Path:
        """The path with the links in its parents resolved. Raises BuildError if that leaves the image.

        Outside a chroot, an absolute link in the image leads to the controller's own files.
        """
        parent = path.parent.resolve()
        if os.path.commonpath([self.root, parent]) != str(self.root):
            raise BuildError(f"/{path.relative_to(self.root)} is behind a link to {parent}. Name its real place.")
        return parent / path.name
