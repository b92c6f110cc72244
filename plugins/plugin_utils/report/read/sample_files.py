"""Reads samples and their baselines from a user's file. docs/samples.md describes the formats."""

from __future__ import annotations

from pathlib import Path

from ...common.decoding import decode_text
from ...common.errors import LabError, suggestion
from ...common.printable import printable
from ...model.samples import Record, Sample, as_name, composed, is_blank, validate_samples
from ...stats.overhead import Baselines, one_baseline
from .sample_json import is_json, json_records
from .sample_tables import table_records

MAX_BYTES = 100_000_000
# The first bytes of a ZIP archive, such as an .xlsx file, and of an old .xls file.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_bytes(path: Path) -> bytes:
    """The content of the file. Raises LabError if it cannot be read or is larger than MAX_BYTES."""
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise LabError(f"Cannot read the samples in {path}: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise LabError(f"{path} is larger than the limit of {MAX_BYTES // 1_000_000} MB. Split it by workload.")
    return content


def read_samples(path: Path, content: bytes, baseline: str | None) -> tuple[list[Sample], Baselines]:
    """Parse and validate the content of a user's file, and return its samples and their baselines.

    If `baseline` is None, each sample must name its own.
    """
    baseline = composed(baseline) if baseline else None
    try:
        records = read_records(content, baseline)
        samples = validate_samples(records, from_user=not _was_written_by_report(path))
        if not samples:
            raise LabError("there are no samples in it.")
        return samples, named_baselines(samples, records) if baseline is None else one_baseline(samples, baseline)
    except LabError as error:
        raise LabError(f"{path}: {error}") from None


def read_records(content: bytes, baseline: str | None = None) -> list[Record]:
    """The file's records, not yet validated. The format is detected from the content, and not from the file's name."""
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise LabError("this is a workbook or an archive. Save the samples as CSV.")
    text = decode_text(content)
    if not text.strip():
        raise LabError("the file is empty.")
    return json_records(text, baseline) if is_json(text) else table_records(text)


def named_baselines(samples: list[Sample], records: list[Record]) -> Baselines:
    """The baselines that the records name in their field `baseline`. `samples[i]` was made from `records[i]`."""
    baselines: dict[tuple[str, str], str] = {}
    stacks = dict.fromkeys(sample.stack for sample in samples)
    for sample, (place, record) in zip(samples, records, strict=True):
        value = record.get("baseline") if isinstance(record, dict) else None
        if is_blank(value):
            raise LabError(
                f"{place}: the sample names no baseline. "
                f"Name the stack to compare with, as in layercost_baseline={samples[0].stack!r}."
            )
        name = as_name(f"{place}: baseline", value)
        if name not in stacks:
            hint = printable(suggestion(name, stacks))
            raise LabError(f"{place}: the baseline {name!r} is no stack of the samples. {hint}")
        earlier = baselines.setdefault((sample.workload, sample.stack), name)
        if earlier != name:
            raise LabError(
                f"{place}: {sample.workload!r} on {sample.stack!r} has the baseline {name!r} here, "
                f"but {earlier!r} above."
            )
    return baselines


def _was_written_by_report(path: Path) -> bool:
    """Whether the file is the samples.csv of a run directory.

    That file holds no failed trial, so a zero in it is a tool's rounding and need not be refused.
    """
    return path.name == "samples.csv" and path.with_name("run.json").is_file()
