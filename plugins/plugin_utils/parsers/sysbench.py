"""sysbench 1.0's OLTP, cpu, memory and fileio tests."""

from __future__ import annotations

from . import sysbench_latency
from .metric import Metric, ParseError, context, higher
from .quantities import KIBI, MEBI, number
from .reading import MANY_RUNS, Format, ending, find_all, find_one, format_of, refuse_line

# Below this, the two decimals of MiB/s are fewer than four digits.
COARSE_RATE = 10 * MEBI

_BLOCK_UNITS = {"B": 1, "KiB": KIBI, "MiB": MEBI}


def parse(text: str) -> list[Metric]:
    refuse_line(r"FATAL:|PANIC:", text, "sysbench failed")
    refuse_line(r"Checkpoint report:", text, "after a checkpoint, the totals cover only a part of the run")
    if len(find_all(r"sysbench \d+\.\d+", text)) > 1:
        raise ParseError(MANY_RUNS)
    if "General statistics:" not in text:
        raise ParseError(f"it has no statistics, so it is not a finished run of sysbench 1.0. {ending(text)}")
    rates = format_of(text, _TESTS).parse(text)
    find_one(r"^ +execution time \(avg/stddev\):", text, "the last line of the report")
    events = int(find_one(r"^ +total number of events: +(\d+)$", text, "the number of events")[1])
    if not events:
        raise ParseError("no event finished, so nothing was measured")
    return [
        *rates,
        *sysbench_latency.read(text, events),
        context("events", events, "count"),
        context("time", _value(text, r"total time: +(\S+)s", "the total time"), "s"),
    ]


def _value(text: str, pattern: str, what: str, scale: int = 1) -> float:
    return number(find_one(rf"^ *{pattern}$", text, what)[1], what, scale)


def _oltp(text: str) -> list[Metric]:
    def rate(label: str) -> float:
        return _value(text, rf"{label}: +\d+ +\((\S+) per sec\.\)", f"the rate of {label}")

    def count(label: str) -> float:
        return _value(text, rf"{label}: +(\d+) +\(.*\)", f"the number of {label}")

    # After an ignored error, such as a deadlock, sysbench repeats the transaction until it commits. It counts once,
    # with the time of every try, so the rate and the latencies have paid for it and no operation has failed.
    return [
        higher("throughput", rate("transactions"), "ops/s"),
        higher("query_rate", rate("queries"), "ops/s"),
        context("retries", count("ignored errors"), "count"),
        context("reconnects", count("reconnects"), "count"),
    ]


def _cpu(text: str) -> list[Metric]:
    return [higher("throughput", _value(text, r"events per second: +(\S+)", "the rate of events"), "ops/s")]


def _memory(text: str) -> list[Metric]:
    transferred = _value(text, r"\S+ MiB transferred \( *(\S+) MiB/sec\)", "the transfer rate", MEBI)
    operations = _value(text, r"Total operations: \d+ \( *(\S+) per second\)", "the rate of operations")
    return [higher("throughput", transferred, "B/s"), higher("operation_rate", operations, "ops/s")]


def _fileio(text: str) -> list[Metric]:
    calls = {kind: _value(text, rf"{kind}s/s: +(\S+)", f"the rate of {kind}s") for kind in ("read", "write", "fsync")}
    moved = {
        kind: _byte_rate(text, _value(text, rf"{label}, MiB/s: +(\S+)", f"the MiB/s {label}", MEBI), calls[kind])
        for kind, label in (("read", "read"), ("write", "written"))
    }
    return [
        higher("throughput", sum(moved.values()), "B/s"),
        *(higher(f"{kind}_throughput", rate, "B/s") for kind, rate in moved.items() if rate),
        *(higher(f"{kind}_rate", rate, "ops/s") for kind, rate in calls.items() if rate),
    ]


def _byte_rate(text: str, printed: float, calls: float) -> float:
    """On a slow disk, calls times the block size has the digits that the printed rate lacks."""
    if printed >= COARSE_RATE or not calls:
        return printed
    size, unit = find_one(r"^Block size ([\d.]+)(B|KiB|MiB)$", text, "the block size").groups()
    exact = calls * number(size, "the block size", _BLOCK_UNITS[unit])
    return exact if abs(exact - printed) <= 0.01 * MEBI else printed


_TESTS = (
    Format("an OLTP test", (r"^SQL statistics:$",), _oltp),
    Format("cpu", (r"^CPU speed:$",), _cpu),
    Format("memory", (r"^Total operations: ",), _memory),
    Format("fileio", (r"^File operations:$",), _fileio),
)
