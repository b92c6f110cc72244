"""The text report of YCSB's load and run phases."""

from __future__ import annotations

import re
from decimal import Decimal

from .metric import Metric, ParseError, context, failures, higher, lower
from .quantities import MICRO, number
from .reading import MANY_RUNS, ending

Section = dict[str, str]

# Its read and its update are also reported as a READ and an UPDATE.
COMPOUND = "READ-MODIFY-WRITE"
CALLS = ("READ", "UPDATE", "INSERT", "SCAN", "DELETE")
# Old versions print a number.
SUCCESSES = ("OK", "BATCHED_OK", "0")
# Old versions count percentiles in whole milliseconds. Under this, they have one digit or none.
LEAST_IN_MILLISECONDS = 0.01

# A label that starts with a digit and has no letter is a bucket of a histogram or a time series.
_ROW = re.compile(r"\[([^\[\]\n]+)\], (?!>?\d+,)([^,\n]+), (.*)$", re.MULTILINE)
_LATENCY = re.compile(r"(Average|Min|Max|([\d.]+)(?:st|nd|rd|th)?Percentile)Latency\((us|ms)\)")
_SCALES = {"us": MICRO, "ms": Decimal("1e-3")}
_STATISTICS = {"Average": "mean", "Min": "min", "Max": "max"}


def parse(text: str) -> list[Metric]:
    # Cut off before [CLEANUP], workload F would pass for C. Any later cut leaves too few operations.
    for name in ("OVERALL", "CLEANUP"):
        if f"[{name}], " not in text:
            raise ParseError(f"it has no [{name}] lines, so it is not the whole report of a YCSB run. {ending(text)}")
    sections = _sections(text)
    seconds = _value(sections, "OVERALL", "RunTime(ms)") / 1000
    throughput = _value(sections, "OVERALL", "Throughput(ops/sec)")
    outcomes = _outcomes(sections)
    calls = sum(outcomes.values())
    failed = failures(calls, _causes(sections, outcomes))

    operations = calls - (_value(sections, COMPOUND, "Operations") if COMPOUND in sections else 0)
    if abs(operations - throughput * seconds) > 0.5:
        raise ParseError(
            f"its throughput stands for {throughput * seconds:.0f} operations and its counts for {operations:.0f}, "
            f"so the run broke off or the text is incomplete. {ending(text)}"
        )
    return [
        higher("throughput", throughput, "ops/s"),
        *(metric for name in (*CALLS, COMPOUND) if name in sections for metric in _operation(sections, name)),
        context("operations", operations, "count"),
        context("time", seconds, "s"),
        *failed,
    ]


def _sections(text: str) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for name, label, value in _ROW.findall(text):
        if label in sections.setdefault(name, {}):
            raise ParseError(MANY_RUNS)
        sections[name][label] = value
    if text.count("[OVERALL], RunTime") > 1:
        raise ParseError(MANY_RUNS)
    return sections


def _value(sections: dict[str, Section], name: str, label: str) -> float:
    if label not in sections.get(name, ()):
        raise ParseError(f"[{name}] has no {label}, so the text is incomplete or not in YCSB's default format")
    return number(sections[name][label], f"{label} of [{name}]")


def _outcomes(sections: dict[str, Section]) -> dict[tuple[str, str], int]:
    """How many calls to the database ended in each way."""
    return {
        (name, label.removeprefix("Return=")): int(_value(sections, name, label))
        for name in CALLS
        for label in sections.get(name, ())
        if label.startswith("Return=")
    }


def _causes(sections: dict[str, Section], outcomes: dict[tuple[str, str], int]) -> dict[str, int]:
    causes = {f"{name} {status}": count for (name, status), count in outcomes.items() if status not in SUCCESSES}
    # With dataintegrity=true: reads that succeeded, but with the wrong content.
    if "Return=UNEXPECTED_STATE" in sections.get("VERIFY", ()):
        causes["VERIFY UNEXPECTED_STATE"] = int(_value(sections, "VERIFY", "Return=UNEXPECTED_STATE"))
    return causes


def _operation(sections: dict[str, Section], name: str) -> list[Metric]:
    """YCSB times failed calls in sections of their own, which are left out."""
    count = _value(sections, name, "Operations")
    if not count:
        return []
    prefix = name.lower().replace("-", "_")
    metrics = []
    for label, word in sections[name].items():
        if match := _LATENCY.fullmatch(label):
            statistic, percentile, unit = match.groups()
            value = number(word, f"{label} of [{name}]", _SCALES[unit])
            if not (percentile and unit == "ms" and value < LEAST_IN_MILLISECONDS):
                ending_of_name = f"p{percentile.replace('.', '_')}" if percentile else _STATISTICS[statistic]
                metrics.append(lower(f"{prefix}_latency_{ending_of_name}", value, "s"))
    return [*metrics, context(f"{prefix}_operations", count, "count")]
