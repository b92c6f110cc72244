"""The files of the checkout as they are now, committed or not."""

from __future__ import annotations

import hashlib
import os
import subprocess
from fnmatch import fnmatch
from pathlib import Path


def source_files(checkout: Path) -> list[Path]:
    """Returns the relative path of each file that .gitignore does not name. It works without git, as in an archive."""
    patterns = [".git", *(line.strip("/") for line in (checkout / ".gitignore").read_text().splitlines())]

    def is_source(name: str) -> bool:
        return not any(fnmatch(name, pattern) for pattern in patterns)

    files = []
    for directory, subdirectories, names in os.walk(checkout):
        subdirectories[:] = filter(is_source, subdirectories)
        files += [Path(directory, name).relative_to(checkout) for name in names if is_source(name)]
    return sorted(files)


def fingerprint(checkout: Path) -> str:
    """Returns a hash that changes with the name, the content or the mode of any source file."""
    digest = hashlib.sha256()
    for name in source_files(checkout):
        path = checkout / name
        content = os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
        digest.update(os.fsencode(f"{name}\0{path.lstat().st_mode}\0{len(content)}\0") + content)
    return digest.hexdigest()


def committed_tree(checkout: Path) -> str:
    """Returns git's hash of the files of the last commit, or an empty text outside a git checkout."""
    if not (checkout / ".git").exists():
        return ""
    command = ["git", "rev-parse", "HEAD^{tree}"]
    return subprocess.run(command, cwd=checkout, capture_output=True, text=True, check=False).stdout.strip()
