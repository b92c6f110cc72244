"""Read from a location, which is a URL or a path on the controller. Every failure is a LabError with its cause."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlsplit

from ..common.decoding import decode_text
from ..common.errors import LabError

CHUNK = 1 << 20
TIMEOUT_SECONDS = 60
MAX_TEXT_BYTES = 8 << 20


def is_url(location: str) -> bool:
    return location.startswith(("http://", "https://"))


def file_name(location: str) -> str:
    """The last part of a location's path."""
    return PurePosixPath(unquote(urlsplit(location).path) if is_url(location) else location).name


def check_location(location: str, variable: str) -> None:
    """Raise LabError unless the location is an absolute path, or an http or https URL without credentials.

    `variable` is the setting to name in the message.
    """
    if not is_url(location):
        if not location.startswith("/"):
            raise LabError(f"{variable} must be an http or https URL or an absolute path, not {location!r}.")
        return
    try:
        parts = urlsplit(location)
    except ValueError as error:
        raise LabError(f"{variable} is not a valid URL: {error}.") from None
    if "@" in parts.netloc:
        raise LabError(f"{variable} must not hold a user or password. Download the file yourself and give its path.")


def refuse_web_page(start: bytes, location: str) -> None:
    """Raise LabError if a file's first bytes are HTML or XML, such as the login page of a proxy."""
    if start.removeprefix(b"\xef\xbb\xbf").lstrip()[:15].lower().startswith((b"<!doctype html", b"<html", b"<?xml")):
        raise LabError(f"{location} is a web page, not the file. A proxy or a login may be in the way.")


def chunks(location: str) -> Generator[bytes]:
    """Yield the content of a location, at most CHUNK bytes at a time."""
    try:
        if is_url(location):
            yield from _download(location)
        else:
            yield from _read(Path(location))
    except HTTPError as error:
        error.close()
        message = f"{location} answers HTTP {error.code} {error.reason}."
        if error.code in (404, 410):
            message += " The vendor may have removed it: set guest_version or guest_image."
        raise LabError(message) from None
    except URLError as error:
        raise LabError(f"Cannot reach {location}: {error.reason}.") from None
    except (OSError, HTTPException, ValueError) as error:
        raise LabError(f"Cannot read {location}: {getattr(error, 'strerror', None) or error}.") from None


def read_text(location: str) -> str:
    """The content of a small text file, such as a list of checksums."""
    data = b""
    for chunk in chunks(location):
        data += chunk
        if len(data) > MAX_TEXT_BYTES:
            raise LabError(f"{location} is too large for a list of checksums.")
    refuse_web_page(data, location)
    try:
        return decode_text(data)
    except LabError as error:
        raise LabError(f"{location}: {error}") from None


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        while chunk := stream.read(CHUNK):
            yield chunk


def _download(url: str) -> Iterator[bytes]:
    """Yield the body of the URL as the server stores it. Raises LabError if it is cut off or is a web page."""
    # The import takes about 40 ms, which every task that finds its image in the cache would pay for nothing.
    from ansible.module_utils.urls import open_url

    # By default, open_url would send a password from ~/.netrc, also to the host that a redirect names. It would also
    # unpack a .gz file that is served with `Content-Encoding: gzip`, whose checksum is that of the packed bytes.
    with open_url(
        url, timeout=TIMEOUT_SECONDS, http_agent="layercost.lab", use_netrc=False, decompress=False
    ) as response:
        content_length = response.length
        received = 0
        try:
            while chunk := response.read(CHUNK):
                if not received:
                    refuse_web_page(chunk, url)
                received += len(chunk)
                yield chunk
        except (OSError, HTTPException) as error:
            raise LabError(f"The download of {url} was cut off: {error}.") from None
    if content_length is not None and received < content_length:
        raise LabError(f"The download of {url} was cut off after {received} of {content_length} bytes.")
