"""The files that a report adds to its run directory."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path

from ..errors import LabError
from ..files import write_atomically
from ..overhead import Row
from .imported import sample_records
from .model import Report
from .sample_files import FIELDS
from .spreadsheet import csv_text

FORMAT = 1


def _samples_csv(report: Report) -> str:
    return csv_text(FIELDS, sample_records(report.results))


def _report_csv(report: Report) -> str:
    return csv_text(list(Row.__annotations__), report.overheads)


def _report_json(report: Report) -> str:
    results = report.results
    return _item_per_line(
        {
            "format": FORMAT,
            "id": report.run_id,
            "indicative": report.indicative,
            "scale": results.scale,
            "margin_pct": results.margin_pct,
            "trials": results.trials,
            "overheads": report.overheads,
            "drift": report.drift,
            "flags": report.flags,
            "failures": results.failures,
            "not_run": results.not_run,
            "not_measured": results.not_measured,
        }
    )


def _item_per_line(document: dict[str, object]) -> str:
    """Strict JSON with a row on each line: it suits grep, and takes far less memory than json's own indentation."""
    encode = json.JSONEncoder(allow_nan=False, ensure_ascii=False).encode

    def member(key: str, value: object) -> str:
        if isinstance(value, list) and value:
            return f"  {encode(key)}: [\n    " + ",\n    ".join(map(encode, value)) + "\n  ]"
        return f"  {encode(key)}: {encode(value)}"

    return "{\n" + ",\n".join(member(key, value) for key, value in document.items()) + "\n}\n"


OUTPUTS: dict[str, Callable[[Report], str]] = {
    "report.csv": _report_csv,
    "report.json": _report_json,
    "samples.csv": _samples_csv,
}


def write_outputs(report: Report, directory: Path, *, check_mode: bool = False) -> bool:
    """Returns whether a file changed, or would."""
    changed = False
    for name, render in OUTPUTS.items():
        path = directory / name
        # A failed benchmark's message may hold bytes that are no text.
        content = render(report).encode(errors="backslashreplace")
        try:
            if check_mode:
                changed |= not path.is_file() or path.read_bytes() != content
            else:
                changed |= write_atomically(path, content)
        except OSError as error:
            raise LabError(f"Cannot write {path}: {error.strerror}.") from error
    return changed
