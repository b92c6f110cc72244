# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Directories that a user other than root, such as QEMU's, has to pass through."""

from __future__ import annotations

import os
import pwd
from pathlib import Path


def make_enterable(path: Path, mode: int = 0o755) -> None:
    """Make the directory with `mode`, and its missing parents with 0755, whatever the umask is.

    Directories that exist keep their modes.
    """
    if not path.is_dir():
        make_enterable(path.parent)
        path.mkdir()
        path.chmod(mode)


def user_name(uid: int) -> str:
    """The name of the user with this id, or the id as text if there is no such user."""
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)


def first_unenterable(path: Path, uid: int, gid: int) -> Path | None:
    """The first existing directory from / down to `path` that this user cannot enter, or None.

    Both the path as written and the path with its links resolved are tried.
    """
    resolved = path.resolve()
    candidates = [*reversed(path.parents), path, *reversed(resolved.parents), resolved]
    for directory in dict.fromkeys(candidates):
        if directory.is_dir() and not _can_enter(directory, uid, gid):
            return directory
    return None


def _can_enter(directory: Path, uid: int, gid: int) -> bool:
    """Whether the user can change into the directory.

    A child process tries it as that user, because the directory's mode does not show access control lists.
    """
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
