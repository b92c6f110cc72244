"""Turning the bytes of a file that a user saved into text."""

from __future__ import annotations

import sys

from .errors import LabError

# The encodings that editors, spreadsheets and PowerShell save. With more to choose from, that of a short file would be
# guessed wrongly.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252")


def decode_text(content: bytes) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, without its byte-order mark."""
    try:
        import chardet

        encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)["encoding"]
    except (ImportError, TypeError) as error:  # Older releases lack these arguments.
        raise LabError(
            f"reading it needs chardet 7.8 or later on the controller ({error}). "
            f"Install it: {sys.executable} -m pip install 'chardet>=7.8,<8'"
        ) from error
    if encoding is None:
        raise LabError("this is not a text file. Save it as UTF-8 text.")
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise LabError(f"line {line}: this is not {encoding} text. Save the whole file as UTF-8.") from None
