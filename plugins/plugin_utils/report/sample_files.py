"""Reading CSV and JSON files of samples as people really save them."""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from ..errors import LabError
from ..samples import REQUIRED_FIELDS, Sample
from .decimal_marks import decimal_mark, plain_number
from .spreadsheet import original_text

# A place in the file, and what stands there.
Record = tuple[str, object]

MAX_BYTES = 100_000_000
FIELDS = (*Sample._fields, "baseline")
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_LINES = 50
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# After a comment or a Markdown fence too, so that it is refused as JSON and not for its header.
_JSON_START = re.compile(r'(\s*(//|/\*|#|```).*\n){0,50}\s*(\[\s*([\[{\]"]|$)|\{\s*["}])')
_SPACE = re.compile(r"\s*")


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise LabError(f"Cannot read the samples in {path}: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise LabError(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB. Split it by workload.")
    return content


def read_records(content: bytes) -> Iterator[Record]:
    """The file's samples, not yet validated. The content tells the format, whatever the file's name."""
    text = _decode(content)
    if not text.strip():
        raise LabError("the file is empty.")
    return _json_records(text) if _JSON_START.match(text) else _csv_records(text)


def composed(text: str) -> str:
    """macOS may save an accent as a character of its own, which is still the same name."""
    return unicodedata.normalize("NFC", text)


def _decode(content: bytes) -> str:
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise LabError("this is a workbook or an archive. Save the samples as CSV.")
    # JSON's rule for byte-order marks and for UTF-16 without one holds for any text that starts in ASCII.
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and _is_windows_1252(content):
            return content.decode("cp1252")
        line = content.count(b"\n", 0, error.start) + 1
        name = codecs.lookup(encoding).name.removesuffix("-sig").upper()
        raise LabError(f"line {line}: this is not {name} text. Save the whole file as UTF-8.") from None


def _is_windows_1252(content: bytes) -> bool:
    """Not if a part of it is UTF-8: one name would then become two."""
    try:
        content.decode("cp1252")
    except UnicodeDecodeError:
        return False
    return content.decode("utf-8", errors="ignore").isascii()


def _json_records(text: str) -> Iterator[Record]:
    """A list of samples, an object with such a list under `samples`, or a sample on each line."""
    numbers = itertools.count(1)
    for document in _json_documents(text):
        found = document.get("samples", document) if isinstance(document, dict) else document
        for record in found if isinstance(found, list) else [found]:
            yield f"sample {next(numbers)}", record


def _json_documents(text: str) -> Iterator[object]:
    decoder = json.JSONDecoder(object_pairs_hook=_json_object)
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            document, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise LabError(f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}).") from None
        except (ValueError, RecursionError) as error:
            raise LabError(f"not readable as JSON ({error}).") from None
        yield document


def _json_object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        name = key.strip().lower()
        if name in found and name in (*FIELDS, "samples"):
            raise LabError(f"an object has the key {name!r} twice, and only one can count.")
        found[name] = composed(value.strip()) if isinstance(value, str) else value
    return found


def _csv_records(text: str) -> Iterator[Record]:
    lines = io.StringIO(text, newline="").readlines()
    header_index, delimiter, header = _find_header(lines)
    if twice := [field for field in FIELDS if header.count(field) > 1]:
        raise LabError(f"line {header_index + 1}: there are two columns named {twice[0]!r}.")
    columns = {field: header.index(field) for field in FIELDS if field in header}

    def rows() -> Iterator[tuple[str, list[str]]]:
        return _csv_rows(lines, header_index + 1, delimiter, header)

    mark = decimal_mark([(place, cells[columns["value"]]) for place, cells in rows()], delimiter)
    for place, cells in rows():
        record = {field: composed(original_text(cells[index])) for field, index in columns.items()}
        yield (
            place,
            record | {field: plain_number(record[field], mark) for field in ("value", "round") if field in record},
        )


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The index, delimiter and names of the first line that names every required column."""
    nearest, missing = 0, list(REQUIRED_FIELDS)
    for index, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            absent = [field for field in REQUIRED_FIELDS if field not in names]
            if not absent:
                return index, delimiter, names
            if len(absent) < len(missing):
                nearest, missing = index, absent
    raise LabError(
        f"line {nearest + 1}: the header has no column named {' or '.join(missing)}. "
        f"A file of samples is JSON, or CSV with the columns {', '.join(REQUIRED_FIELDS)}."
    )


def _csv_rows(lines: list[str], start: int, delimiter: str, header: list[str]) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(itertools.islice(lines, start, None), delimiter=delimiter, skipinitialspace=True)
    next_line = start + 1
    try:
        for row in reader:
            place, next_line = f"line {next_line}", start + reader.line_num + 1
            cells = [cell.strip() for cell in row]
            # Files that were joined repeat their header.
            if not any(cells) or (cells[0].lower() == header[0] and [cell.lower() for cell in cells] == header):
                continue
            # A cell too many or too few shifts values into other columns.
            if len(cells) != len(header):
                hint = f" A value with {delimiter!r} in it needs quotes." if len(cells) > len(header) else ""
                raise LabError(f"{place}: the header has {len(header)} cells, and this row has {len(cells)}.{hint}")
            yield place, cells
    except csv.Error as error:
        raise LabError(f"line {next_line}: not CSV ({error}). Is a quote left open?") from None
