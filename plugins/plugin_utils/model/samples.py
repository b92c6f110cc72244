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

Direction = Literal["higher", "lower", "none"]
# When a sample was measured: its machine, its stage and its round.
Occasion = tuple[str | None, str | None, int]
# A sample that is not validated yet, after its place, such as "line 7".
Record = tuple[str, object]

REQUIRED_FIELDS = ("stack", "workload", "metric", "unit", "better", "value")
BOOT_FIELDS = ("boot", "guest_boot")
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

    @property
    def occasion(self) -> Occasion | None:
        """The machine, stage and round. Samples pair if these are the same. One without a round pairs with nothing."""
        return None if self.round is None else (self.machine, self.stage, self.round)


# The fields that a sample may have in a file.
FIELDS = (*(field for field in Sample._fields if field not in BOOT_FIELDS), "baseline", *BOOT_FIELDS)


def validate_samples(records: Iterable[Record], *, from_user: bool = False) -> list[Sample]:
    """Turn records into samples. An error names the record's place.

    A user's samples must also be measurements. Those that a run directory holds are taken as they were stored.
    """
    samples = []
    places = []
    first_of_metric: dict[tuple[str, str], tuple[str, Sample]] = {}
    seen: dict[tuple[str, str, str, Occasion], str] = {}
    for place, record in records:
        try:
            sample = _sample(record)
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
    return [
        (sample._replace(better="none") if (sample.workload, sample.metric) in rounded else sample)._asdict()
        for sample in samples
    ]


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
    )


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
