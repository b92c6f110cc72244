# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Check and remove the directories that the collection owns.

A directory is the lab's if its name starts with PREFIX. Any other path is called foreign, and is never removed.
"""

from __future__ import annotations

import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

from .host import HostError, ManagedHost

PREFIX = "layercost-"
MOUNT_TABLE = Path("/proc/self/mountinfo")


def absolute(text: str) -> Path:
    """The text as a Path. Raises HostError if it is relative or contains `..`."""
    path = Path(text)
    if not path.is_absolute() or ".." in path.parts:
        raise HostError(f"{text!r} must be an absolute path without '..'.")
    return path


def mount_points() -> list[Path]:
    """Every mount point that this process sees."""
    fields = (line.split(b" ")[4] for line in MOUNT_TABLE.read_bytes().split(b"\n") if line)
    # The kernel writes a space, a tab, a newline or a backslash in a path as an octal escape.
    unescaped = (re.sub(rb"\\([0-7]{3})", lambda match: bytes([int(match[1], 8)]), field) for field in fields)
    return [Path(os.fsdecode(field)) for field in unescaped]


def why_foreign(path: Path) -> str | None:
    """Why the path cannot be a directory of the lab, or None if it can. The path need not exist."""
    if not path.name.startswith(PREFIX):
        return f"its name does not start with {PREFIX}"
    if path.is_symlink():
        return "it is a symbolic link"
    if path.exists() and not path.is_dir():
        return "it is not a directory"
    return None


def refuse_foreign(path: Path) -> None:
    """Raise HostError if the path cannot be a directory of the lab."""
    if reason := why_foreign(path):
        raise HostError(f"{path} cannot be a directory of the lab: {reason}.")


def remove_tree(path: Path) -> None:
    """Remove a file, a link or a whole directory, if it exists.

    Links are not followed. If something is mounted on or inside the directory, this raises HostError before it removes
    anything.
    """
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    real = path.resolve()
    mounted = [str(point) for point in mount_points() if real == point or real in point.parents]
    if mounted:
        raise HostError(f"{path} was not removed, because it holds a mount. Unmount {', '.join(mounted)} first.")
    shutil.rmtree(path)


def remove_owned(host: ManagedHost, path: Path) -> None:
    """Remove a directory of the lab, and record the change. A foreign path stays, with a warning."""
    if not os.path.lexists(path):
        return
    if reason := why_foreign(path):
        host.warn(f"{path} is not the lab's and was left alone: {reason}.")
    elif host.will(f"remove {path}"):
        remove_tree(path)
        # A parent such as /var/lib/layercost was made for the first directory in it, so it is removed with the last.
        if f"{path.parent.name}-".startswith(PREFIX):
            with suppress(OSError):
                path.parent.rmdir()
