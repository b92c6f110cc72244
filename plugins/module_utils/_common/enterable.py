# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Directories that a user other than root, such as QEMU's, has to pass through."""

from __future__ import annotations

import os
import pwd
from pathlib import Path


def make_enterable(path: Path, mode: int = 0o755) -> None:
    """Make the directory and its missing parents, whatever the umask. Those that exist keep their modes."""
    if not path.is_dir():
        make_enterable(path.parent)
        path.mkdir()
        path.chmod(mode)


def user_name(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)


def first_closed(path: Path, uid: int, gid: int) -> Path | None:
    """The first directory on the way to `path` that exists and keeps this user out."""
    ways = (way for end in (path, path.resolve()) for way in (*reversed(end.parents), end))
    return next((way for way in dict.fromkeys(ways) if way.is_dir() and not _enters(way, uid, gid)), None)


def _enters(directory: Path, uid: int, gid: int) -> bool:
    """A child tries it, since the mode says nothing of access lists."""
    child = os.fork()
    if child == 0:
        try:
            os.initgroups(user_name(uid), gid)
            os.setgid(gid)
            os.setuid(uid)
            os.chdir(directory)
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0
