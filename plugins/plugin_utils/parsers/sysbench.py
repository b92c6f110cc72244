"""Parses the reports of sysbench 0.4 to 1.1: OLTP, cpu, memory, fileio, threads, mutex and other Lua scripts."""

from __future__ import annotations

from collections.abc import Callable

from ..model.metric import Metric, ParseError, context, higher_is_better, lower_is_better
from . import sysbench_fileio, sysbench_latency
from .quantities import MEBI
from .reading import MANY_RUNS, fail_if_line_matches, find_all, find_one, quote_last_line
from .sysbench_summary import SysbenchSummary, read_summary, read_value


def parse(text: str) -> list[Metric]:
    """Detect which test ran, and return its own figures, its latencies, and its events and time as context."""
    fail_if_line_matches(r"FATAL:|PANIC:", text, "sysbench failed")
    fail_if_line_matches(
        r"Checkpoint report:",
        text,
        "with --report-checkpoints, the totals cover only a part of the run, so leave that option out",
    )
    # The commands prepare and cleanup print the version too, but not this line.
    if text.count("Running the test with following options:") > 1:
        raise ParseError(MANY_RUNS)
    if not find_all(r"^ *(General statistics|Test execution summary|Throughput):$", text):
        raise ParseError(
            "it has no closing statistics, so it is not a finished run of sysbench. "
            f"The command run prints them, with --verbosity=3 or more. {quote_last_line(text)}"
        )
    if sysbench_fileio.has_no_summary(text):
        return [*sysbench_fileio.read_iops(text), *sysbench_latency.read_without_summary(text)]

    summary = read_summary(text)
    readers = [reader for marker, reader in _TESTS if find_all(marker, text)]
    if len(readers) > 1:
        raise ParseError(MANY_RUNS)
    figures = readers[0](text, summary) if readers else _plain(text, summary)
    metrics = [*figures, *sysbench_latency.read(text, summary), context("events", summary.events, "count")]
    if all(figure["metric"] != "time" for figure in figures):
        metrics.append(context("time", summary.seconds, "s"))
    return metrics


def _oltp(text: str, summary: SysbenchSummary) -> list[Metric]:
    def rate(label: str) -> float:
        return read_value(text, rf"{label}: +\d+ +\((\S+) per sec\.\)", f"the rate of {label}")

    def count(label: str) -> float:
        return read_value(text, rf"{label}: +(\d+) +\(.*\)", f"the number of {label}")

    is_before_1_0 = "read/write requests:" in text
    queries = rate("read/write requests") + rate("other operations") if is_before_1_0 else rate("queries")
    # 0.5 counts a transaction at each COMMIT, so it has none for a script that sends none. 1.0 counts the events.
    transactions = rate("transactions") if count("transactions") else summary.events / summary.seconds
    # After an ignored error, such as a deadlock, sysbench repeats the transaction until it commits. It counts once,
    # with the time of every try, so the rate and the latencies have paid for it and no operation has failed.
    if find_all(r"^ *deadlocks:", text):
        errors = [context("retries", count("deadlocks"), "count")]
    else:
        errors = [
            context("retries", count("ignored errors"), "count"),
            context("reconnects", count("reconnects"), "count"),
        ]
    return [
        higher_is_better("throughput", transactions, "ops/s"),
        higher_is_better("query_rate", queries, "ops/s"),
        *errors,
    ]


def _cpu(text: str, _summary: SysbenchSummary) -> list[Metric]:
    return [
        higher_is_better("throughput", read_value(text, r"events per second: +(\S+)", "the rate of events"), "ops/s")
    ]


def _memory(text: str, _summary: SysbenchSummary) -> list[Metric]:
    pattern = r"(?:Total operations|Operations performed): \d+ \( *(\S+) (?:per second|ops/sec)\)"
    operations = higher_is_better("operation_rate", read_value(text, pattern, "the rate of operations"), "ops/s")
    # With --memory-oper=none, nothing is transferred.
    if " transferred " not in text:
        return [operations]
    # What is called MB before 1.0 is MiB.
    transferred = read_value(text, r"\S+ Mi?B transferred \( *(\S+) Mi?B/sec\)", "the transfer rate", MEBI)
    return [higher_is_better("throughput", transferred, "B/s"), operations]


def _plain(text: str, summary: SysbenchSummary) -> list[Metric]:
    """The main figure of a test that prints only the summary: threads, mutex, a script, or cpu in old versions."""
    # The mutex test is a fixed amount of work, which each thread does as a single event.
    if find_one(r"^ *events \(avg/stddev\): +(\S+)$", text, "the events of each thread")[1] == "1.0000/0.00":
        return [lower_is_better("time", summary.seconds, "s")]
    if "time elapsed:" in text:
        return [
            higher_is_better("throughput", read_value(text, r"events/s \(eps\): +(\S+)", "the rate of events"), "ops/s")
        ]
    return [higher_is_better("throughput", summary.events / summary.seconds, "ops/s")]


# Each pattern matches lines that only one test prints.
_TESTS: tuple[tuple[str, Callable[[str, SysbenchSummary], list[Metric]]], ...] = (
    (r"^ *((SQL|OLTP test) statistics|queries performed):$", _oltp),
    (r"^ *(CPU speed:$|events per second:)", _cpu),
    (r"^ *(Total operations: |Operations performed: \d+ \(|\S+ Mi?B transferred )", _memory),
    (r"^ *(File operations:$|reads/s:)", sysbench_fileio.read_rates),
    (r"^ *(Operations performed: +\d+ [rR]ead|Read \S+ +Written )", sysbench_fileio.read_totals),
)
