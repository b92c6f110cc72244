"""Parses the text report of YCSB's load and run phases."""

from __future__ import annotations

import re
from collections.abc import Container

from ..model.metric import Metric, ParseError, context, failures, higher_is_better, lower_is_better
from .quantities import SECONDS_PER_UNIT, number
from .reading import MANY_RUNS, quote_last_line

# The lines that start with one name, such as [READ]: the value of each label.
Section = dict[str, str]
# The number of calls, by their kind and by how they ended.
Outcomes = dict[tuple[str, str], int]

# An operation that is made of two calls, which are also reported as a READ and an UPDATE.
COMPOUND = "READ-MODIFY-WRITE"
CALLS = ("READ", "UPDATE", "INSERT", "SCAN", "DELETE")
# The statuses of a call that succeeded. Old versions print the number 0.
SUCCESSES = ("OK", "BATCHED_OK", "0")
# Old versions count percentiles in whole milliseconds. Below this many seconds they have one digit or none.
MIN_IN_MILLISECONDS = 0.01

# A label that starts with a digit and has no letter is a bucket of a histogram or a time series.
_ROW = re.compile(r"\[([^\[\]\n]+)\], (?!>?\d+,)([^,\n]+), (.*)$", re.MULTILINE)
_LATENCY = re.compile(r"(Average|Min|Max|([\d.]+)(?:st|nd|rd|th)?Percentile)Latency\((us|ms)\)")
_STATISTICS = {"Average": "mean", "Min": "min", "Max": "max"}


def parse(text: str) -> list[Metric]:
    """The throughput of the operations that succeeded, the latencies of each kind of operation, and the failures."""
    if re.search(r'"metric" *: *"OVERALL"', text):
        raise ParseError("it is the report of a JSON exporter. Run YCSB without the property exporter")
    # If the text were cut off before [CLEANUP], workload F would look like workload C. Any later cut shows as too few
    # operations.
    for name in ("OVERALL", "CLEANUP"):
        if f"[{name}], " not in text:
            raise ParseError(
                f"it has no [{name}] lines, so it is not the whole report of a YCSB run. {quote_last_line(text)}"
            )
    sections = _sections(text)
    seconds = _value(sections, "OVERALL", "RunTime(ms)") / 1000
    throughput = _value(sections, "OVERALL", "Throughput(ops/sec)")
    outcomes = _outcomes(sections)
    calls = sum(outcomes.values())
    wrong_reads = _wrong_reads(sections, outcomes)
    causes = {f"{name} {status}": count for (name, status), count in outcomes.items() if status not in SUCCESSES}
    failed = failures(calls, causes | wrong_reads)

    compounds = _value(sections, COMPOUND, "Operations") if COMPOUND in sections else 0
    operations = calls - compounds
    successes = _successes(outcomes, sum(wrong_reads.values()), compounds)
    # YCSB's own throughput counts every operation of a run, but only the successful inserts of a load.
    counted = round(throughput * seconds)
    is_load = {name for name, __ in outcomes} == {"INSERT"}
    if counted != operations and not (is_load and counted == successes):
        raise ParseError(
            f"its throughput stands for {counted} operations and its counts for {operations:.0f}, "
            f"so the run broke off or the text is incomplete. {quote_last_line(text)}"
        )
    return [
        higher_is_better("throughput", throughput * (successes / counted), "ops/s"),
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
        raise ParseError(
            f"[{name}] has no {label}, so the text is incomplete, or YCSB ran without its defaults "
            "measurementtype=hdrhistogram and measurement.interval=op"
        )
    return number(sections[name][label], f"{label} of [{name}]")


def _outcomes(sections: dict[str, Section]) -> Outcomes:
    """How many calls to the database ended in each way."""
    return {
        (name, label.removeprefix("Return=")): int(_value(sections, name, label))
        for name in CALLS
        for label in sections.get(name, ())
        if label.startswith("Return=")
    }


def _count(outcomes: Outcomes, name: str, statuses: Container[str] | None = None) -> int:
    """The number of calls of one kind that ended in one of `statuses`, or in any way."""
    return sum(
        count for (call, status), count in outcomes.items() if call == name and (statuses is None or status in statuses)
    )


def _wrong_reads(sections: dict[str, Section], outcomes: Outcomes) -> dict[str, int]:
    """By cause, the reads that the database called a success and that dataintegrity=true found wrong or empty."""

    def verified_as(status: str) -> int:
        label = f"Return={status}"
        return int(_value(sections, "VERIFY", label)) if label in sections.get("VERIFY", ()) else 0

    # A read that failed is empty too, and is already counted.
    failed_reads = _count(outcomes, "READ") - _count(outcomes, "READ", SUCCESSES)
    return {
        "VERIFY UNEXPECTED_STATE": verified_as("UNEXPECTED_STATE"),
        "VERIFY ERROR": max(verified_as("ERROR") - failed_reads, 0),
    }


def _successes(outcomes: Outcomes, wrong_reads: int, compounds: float) -> float:
    """The number of operations whose calls all succeeded.

    YCSB does not say which calls belonged to a read-modify-write. Those are taken to fail as often as the others: a
    missing record fails both the read and the update, and any other error strikes each by itself.
    """
    good_calls = sum(_count(outcomes, name, SUCCESSES) for name in CALLS) - wrong_reads
    if not compounds:
        return good_calls
    reads, updates = _count(outcomes, "READ"), _count(outcomes, "UPDATE")
    if min(reads, updates) < compounds:
        raise ParseError(f"it has fewer reads or updates than [{COMPOUND}] has operations, so the text is incomplete")
    good_reads = _count(outcomes, "READ", SUCCESSES) - wrong_reads
    good_updates = _count(outcomes, "UPDATE", SUCCESSES)
    found_updates = updates - _count(outcomes, "UPDATE", ["NOT_FOUND"])
    good_halves = compounds * (good_reads / reads + good_updates / updates)
    good_compounds = compounds * (good_reads / reads) * (good_updates / max(found_updates, 1))
    return good_calls - good_halves + good_compounds


def _operation(sections: dict[str, Section], name: str) -> list[Metric]:
    """The latencies and the count of one kind of operation.

    YCSB times failed calls in sections of their own, which are left out.
    """
    count = _value(sections, name, "Operations")
    if not count:
        return []
    prefix = name.lower().replace("-", "_")
    metrics = []
    for label, word in sections[name].items():
        if match := _LATENCY.fullmatch(label):
            statistic, percentile, unit = match.groups()
            value = number(word, f"{label} of [{name}]", SECONDS_PER_UNIT[unit])
            if not (percentile and unit == "ms" and value < MIN_IN_MILLISECONDS):
                ending_of_name = f"p{percentile.replace('.', '_')}" if percentile else _STATISTICS[statistic]
                metrics.append(lower_is_better(f"{prefix}_latency_{ending_of_name}", value, "s"))
    return [*metrics, context(f"{prefix}_operations", count, "count")]
