"""What a sample is, and the checks that every sample passes, wherever it comes from."""

from __future__ import annotations

import math
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ..common.errors import LabError
from ..common.printable import printable
from .measurement import check_measurement
from .run_times import time_in_id, utc_text

Direction = Literal["higher", "lower", "none"]
# When a sample was measured: its machine, its stage and its round.
Occasion = tuple[str | None, str | None, int]
# A sample that is not validated yet, after its place, such as "line 7".
Record = tuple[str, object]

REQUIRED_FIELDS = ("stack", "workload", "metric", "unit", "better", "value")
BOOT_FIELDS = ("boot", "guest_boot")
RUN_FIELDS = ("run_id", "run_created")
# HIB and LIB ("higher is better") are the Phoronix Test Suite's words.
_DIRECTIONS: dict[str, Direction] = {
    "higher": "higher",
    "lower": "lower",
    "none": "none",
    "hib": "higher",
    "lib": "lower",
}
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


class Sample(NamedTuple):
    """One measured value of one metric, for one workload on one stack."""

    stack: str
    workload: str
    metric: str
    unit: str
    better: Direction
    value: float
    round: int | None = None
    stage: str | None = None
    machine: str | None = None
    suite: str | None = None
    # Any text that tells one boot of the machine from another, and the same for the guest that the stack runs in.
    boot: str | None = None
    guest_boot: str | None = None
    # The id and the time of the run that measured it. Only a sample from a file that names its run has these.
    run_id: str | None = None
    run_created: str | None = None

    @property
    def occasion(self) -> Occasion | None:
        """The machine, stage and round. Samples pair if these are the same. One without a round pairs with nothing."""
        return None if self.round is None else (self.machine, self.stage, self.round)


# The fields that a sample may have in a file.
FIELDS = (*REQUIRED_FIELDS, "round", "stage", "machine", "suite", "baseline", *BOOT_FIELDS, *RUN_FIELDS)


class _RunsKeptApart:
    """Refuses samples of different runs that would be averaged together, or paired by their rounds."""

    def __init__(self) -> None:
        # The place and the run of the first sample, by workload and stack, and by workload and occasion.
        self._first: dict[tuple[str, str | Occasion], tuple[str, str | None]] = {}

    def check(self, place: str, sample: Sample) -> None:
        """Raise LabError if an earlier sample of another run has this one's workload, and its stack or its round."""
        for shared in (sample.stack, sample.occasion):
            if shared is None:
                continue
            first_place, first_run = self._first.setdefault((sample.workload, shared), (place, sample.run_id))
            if first_run != sample.run_id:
                here, there = (f"the run {run!r}" if run else "no named run" for run in (sample.run_id, first_run))
                raise LabError(
                    f"this sample of {sample.workload!r} is from {here}, and the one at {first_place} is from {there}. "
                    "The rounds of different runs can be neither paired nor merged. "
                    "Import each run's samples alone, and pool the runs with the playbook trend."
                )


def validate_samples(records: Iterable[Record], *, from_user: bool = False) -> list[Sample]:
    """Turn records into samples. An error names the record's place.

    A user's samples must also be measurements. Those that a run directory holds are taken as they were stored.
    """
    samples = []
    places = []
    first_of_metric: dict[tuple[str, str], tuple[str, Sample]] = {}
    seen: dict[tuple[str, str, str, Occasion], str] = {}
    runs = _RunsKeptApart()
    for place, record in records:
        try:
            sample = _sample(record)
            runs.check(place, sample)
            _check_comparable(sample, *first_of_metric.setdefault((sample.workload, sample.metric), (place, sample)))
            if occasion := sample.occasion:
                key = (sample.workload, sample.metric, sample.stack, occasion)
                if key in seen:
                    raise LabError(
                        f"{sample.stack!r} already has {sample.metric!r} of {sample.workload!r} for round "
                        f"{sample.round} ({seen[key]}), so it is unclear which one pairs. "
                        "Give each its own round, stage or machine, or leave the rounds out."
                    )
                seen[key] = place
        except LabError as error:
            raise LabError(f"{place}: {error}") from None
        samples.append(sample)
        places.append(place)
    if from_user:
        _check_measured(samples, places)
    return samples


def validate_list(reader: str, samples: object) -> list[Sample]:
    """Validate the list of samples that a filter is given. `reader` is the filter's name, for errors."""
    if not isinstance(samples, Iterable) or isinstance(samples, str | bytes | Mapping):
        raise LabError(f"{reader} takes a list of samples.")
    records = ((f"sample {number}", sample) for number, sample in enumerate(samples, start=1))
    return validate_samples(records, from_user=True)


def for_filters(samples: Sequence[Sample]) -> list[dict[str, Any]]:
    """Return a run's samples in a form that the filters take. A metric that a tool rounded to zero becomes context."""
    rounded = set()
    for sample in samples:
        try:
            check_measurement(sample.metric, sample.unit, sample.better, sample.value)
        except LabError:
            rounded.add((sample.workload, sample.metric))
    records = []
    for sample in samples:
        record = sample._asdict()
        if (sample.workload, sample.metric) in rounded:
            record["better"] = "none"
        if sample.run_id is None:
            del record["run_id"], record["run_created"]
        records.append(record)
    return records


def as_number(field: str, value: object) -> float:
    """Return a field's value as a finite number. Text that spells one is accepted, since Ansible often passes that."""
    if isinstance(value, str) and _NUMBER.fullmatch(value.strip()):
        number = float(value)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        try:
            number = float(value)
        except OverflowError:
            raise LabError(f"{field} is too large.") from None
    else:
        raise LabError(f"{field} is {reprlib.repr(value)}, which is not a number.")
    if not math.isfinite(number):
        raise LabError(f"{field} is {reprlib.repr(value)}, which is not a finite number.")
    return number


def as_name(field: str, value: object) -> str:
    """Return a field's value as text. A whole number is accepted, as in `stack: 2019`."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise LabError(f"{field} is {reprlib.repr(value)}, which is not text.")
    return str(value)


def composed(text: str) -> str:
    """Return the text in Unicode's composed form. macOS may save an accent as a separate character."""
    return unicodedata.normalize("NFC", text)


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _sample(record: object) -> Sample:
    if not isinstance(record, Mapping):
        raise LabError(f"a sample is a mapping with {', '.join(REQUIRED_FIELDS)}, not {reprlib.repr(record)}.")
    if missing := [field for field in REQUIRED_FIELDS if is_blank(record.get(field))]:
        raise LabError(f"the sample has no {' and no '.join(missing)}.")
    better = _DIRECTIONS.get(str(record["better"]).strip().lower())
    if better is None:
        raise LabError(f"better is {reprlib.repr(record['better'])}. Valid: higher (or HIB), lower (or LIB), none.")
    run_id, run_created = _run(record)
    return Sample(
        stack=as_name("stack", record["stack"]),
        workload=as_name("workload", record["workload"]),
        metric=as_name("metric", record["metric"]),
        unit=as_name("unit", record["unit"]),
        better=better,
        value=as_number("value", record["value"]),
        round=_round(record.get("round")),
        stage=_optional_name(record, "stage"),
        machine=_optional_name(record, "machine"),
        suite=_optional_name(record, "suite"),
        boot=_optional_name(record, "boot"),
        guest_boot=_optional_name(record, "guest_boot"),
        run_id=run_id,
        run_created=run_created,
    )


def _run(record: Mapping[str, Any]) -> tuple[str | None, str | None]:
    """Return the id and the time of the run that a record names, or None for both.

    A user's column run_id may only number the repetitions. So it names a run only beside run_created, or if it starts
    with a time, as the id of a run directory does.
    """
    run_id, created = record.get("run_id"), record.get("run_created")
    if is_blank(run_id):
        return None, None
    if not is_blank(created):
        return as_name("run_id", run_id), utc_text("run_created", as_name("run_created", created))
    if isinstance(run_id, str) and (time := time_in_id(run_id)):
        return run_id, time
    return None, None


def _optional_name(record: Mapping[str, Any], field: str) -> str | None:
    value = record.get(field)
    return None if is_blank(value) else as_name(field, value)


def _round(value: object) -> int | None:
    if is_blank(value):
        return None
    number = as_number("round", value)
    if not number.is_integer():
        raise LabError(f"round is {value!r}, which is not a whole number.")
    return int(number)


def _check_measured(samples: Sequence[Sample], places: Sequence[str]) -> None:
    """Refuse a sample whose value can only mark a run that failed.

    A cost whose values on a stack are all negative is taken to be really negative, unless it is a time. It is accepted,
    and gets no overhead.
    """
    unsigned = {(one.workload, one.metric, one.stack) for one in samples if one.value >= 0}
    for sample, place in zip(samples, places, strict=True):
        may_be_negative = (sample.workload, sample.metric, sample.stack) not in unsigned
        try:
            check_measurement(sample.metric, sample.unit, sample.better, sample.value, may_be_negative)
        except LabError as error:
            raise LabError(
                f"{place}: {printable(str(error))} Leave out runs that failed. "
                "If the value is real, set better to none for this metric, which then gets no overhead."
            ) from None


def _check_comparable(sample: Sample, first_place: str, first: Sample) -> None:
    """Refuse a sample whose unit or direction differs from that of the first sample of its metric."""
    for field, here, there in (("unit", sample.unit, first.unit), ("better", sample.better, first.better)):
        if here != there:
            raise LabError(
                f"{sample.metric!r} of {sample.workload!r} has {field} {here!r} here, but {there!r} at {first_place}. "
                "One metric has one unit and one direction."
            )
