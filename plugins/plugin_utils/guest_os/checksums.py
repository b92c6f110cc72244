"""Find the digest that a file should have, in a setting or in any vendor's checksum file, and verify it."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from ..common.errors import LabError

# The algorithm, by the number of hexadecimal digits in a digest.
ALGORITHMS = {64: "sha256", 128: "sha512"}
HEX = r"(?P<digest>[0-9a-fA-F]{128}|[0-9a-fA-F]{64})"
LINE_FORMATS = (
    # The format of sha256sum. Flatcar mixes such lines with weaker digests, and Rancher puts the algorithm first.
    re.compile(rf"(?:sha(?:256|512): )?{HEX}\s+\*?(?P<name>.+)"),
    # BSD's format, which Fedora and CentOS use.
    re.compile(rf"SHA(?:256|512) \((?P<name>.+)\) = {HEX}"),
)


def given_digest(checksum: str) -> str | None:
    """The digest in `sha256:HEX` or `sha512:HEX`, or None if the text is the location of a checksum file."""
    if checksum.startswith(("/", "http://", "https://")):
        return None
    algorithm, __, digest = checksum.lower().partition(":")
    if not re.fullmatch(HEX, digest) or ALGORITHMS[len(digest)] != algorithm:
        raise LabError(
            "guest_checksum must be sha256: and 64 hexadecimal digits, sha512: and 128,"
            f" or the URL or absolute path of a checksum file, not {checksum!r}."
        )
    return digest


def listed_digest(text: str, name: str, *, bare: bool) -> str | None:
    """The strongest digest that a checksum file's text has for the file `name`, or None.

    With `bare`, a text that is one digest with no name counts too. Alpine publishes such files.
    """
    if bare and re.fullmatch(HEX, text.strip()):
        return text.strip().lower()
    digests = [digest.lower() for listed, digest in _entries(text) if PurePosixPath(listed).name == name]
    return max(digests, key=len, default=None)


def _entries(text: str) -> Iterator[tuple[str, str]]:
    """Each file name and digest in a checksum file's text."""
    for line in text.splitlines():
        for pattern in LINE_FORMATS:
            if found := pattern.fullmatch(line.strip()):
                yield found["name"], found["digest"]
    # The meta.json of a Fedora CoreOS build.
    try:
        images = [(str(image["path"]), str(image["sha256"])) for image in json.loads(text)["images"].values()]
    except (ValueError, LookupError, TypeError, AttributeError):
        return
    for path, digest in images:
        if re.fullmatch(HEX, digest):
            yield path, digest


def verified_sha256(chunks: Iterable[bytes], expected: str | None, location: str) -> str:
    """The SHA-256 of the chunks.

    Raises LabError unless they have the `expected` SHA-256 or SHA-512, if one is given.
    """
    algorithm = ALGORITHMS[len(expected)] if expected else "sha256"
    hashes = {name: hashlib.new(name) for name in ("sha256", algorithm)}
    for chunk in chunks:
        for hasher in hashes.values():
            hasher.update(chunk)
    found = hashes[algorithm].hexdigest()
    if expected and found != expected:
        raise LabError(
            f"{location} has the wrong checksum: its {algorithm} is {found}, and should be {expected}."
            " It is damaged or incomplete, or the checksum is another file's."
        )
    return hashes["sha256"].hexdigest()
