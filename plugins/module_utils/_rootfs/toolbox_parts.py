# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Build the parts of a toolbox: the programs that Debian has no package for.

A part is a directory with a script build.sh, any sources, and optionally downloads.txt, a list of files to fetch.
"""

from __future__ import annotations

import hashlib
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from ansible.module_utils.urls import open_url

from .bootstrap import BuildError

_DOWNLOAD = re.compile(r"([0-9a-f]{64})\s+([a-z-]+):(\S+)(?:\s+([a-z0-9]+))?")
TRIES = 3


class Download(NamedTuple):
    """One line of a part's downloads.txt."""

    sha256: str
    repository: str
    path: str
    # None if the file is for every architecture.
    architecture: str | None


def digest_of(part: Path) -> str:
    """A SHA-256 of the names and contents of all the part's files, for the cache key."""
    if not (part / "build.sh").is_file():
        raise BuildError(f"the part {part} has no build.sh.")
    digest = hashlib.sha256()
    for path in sorted(path for path in part.rglob("*") if path.is_file()):
        digest.update(f"{path.relative_to(part)}\0{hashlib.sha256(path.read_bytes()).hexdigest()}\0".encode())
    return digest.hexdigest()


def downloads_of(part: Path, architecture: str) -> Iterator[Download]:
    """The lines of the part's downloads.txt that apply to this architecture."""
    listing = part / "downloads.txt"
    if not listing.is_file():
        return
    for number, line in enumerate(listing.read_text().splitlines(), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not (match := _DOWNLOAD.fullmatch(line.strip())):
            raise BuildError(f"{listing}, line {number}: expected `SHA256 REPOSITORY:PATH [ARCHITECTURE]`.")
        if match[4] in (None, architecture):
            yield Download(*match.groups())


def fetch(download: Download, repositories: Mapping[str, str], target: Path) -> None:
    """Download a file to `target`, with retries, and check its SHA-256. `repositories` has the URL of each by name."""
    if download.repository not in repositories:
        raise BuildError(f"there is no repository '{download.repository}', only {', '.join(repositories)}.")
    url = f"{repositories[download.repository].rstrip('/')}/{download.path}"
    for tries_left in reversed(range(TRIES)):
        try:
            # A mirror's password, from its URL or from ~/.netrc, must not follow a redirect to another host.
            with (
                open_url(url, timeout=60, unredirected_headers=["Authorization"]) as response,
                target.open("wb") as stream,
            ):
                shutil.copyfileobj(response, stream)
            break
        except (OSError, HTTPException) as error:
            if not tries_left:
                # The message leaves out the URL, which may hold a mirror's password.
                raise BuildError(f"cannot fetch {download.path} from {download.repository}: {error}") from None
    found = hashlib.sha256(target.read_bytes()).hexdigest()
    if found != download.sha256:
        raise BuildError(f"{download.path} from {download.repository} has the SHA-256 {found}, not {download.sha256}.")


def stage(part: Path, architecture: str, repositories: Mapping[str, str], directory: Path) -> str:
    """Gather the part's files in `directory`, and return the hook of mmdebstrap that builds it."""
    shutil.copytree(part, directory)
    (directory / "downloads").mkdir(exist_ok=True)
    for download in downloads_of(part, architecture):
        fetch(download, repositories, directory / "downloads" / download.path.rpartition("/")[2])
    build = "env -u TMPDIR sh -c 'cd /build && sh -eu build.sh'"
    return f'cp -R {shlex.quote(str(directory))} "$1/build" && chroot "$1" {build} && rm -r "$1/build"'
