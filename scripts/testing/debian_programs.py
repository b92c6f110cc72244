"""Takes a program out of its Debian package without installing that, for packages that would enable a service."""

from __future__ import annotations

import subprocess
from pathlib import Path


def unpacked_program(name: str, package: str, directory: Path) -> Path:
    """Downloads a package with apt, unpacks it into an empty directory, and returns the path of its /usr/bin/NAME."""
    download = ["apt-get", "download", "-qq", package]
    if subprocess.run(download, cwd=directory, check=False).returncode:
        # The lists of packages may be missing or too old.
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(download, cwd=directory, check=True)
    (archive,) = directory.glob("*.deb")
    subprocess.run(["dpkg-deb", "--extract", archive, directory], check=True)
    return directory / "usr/bin" / name


def has_package(package: str) -> bool:
    """Whether apt can install a package of this name."""
    answer = subprocess.run(["apt-cache", "madison", package], capture_output=True, text=True, check=False)
    return bool(answer.stdout.strip())
