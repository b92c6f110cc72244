"""Parses the reports of wrk and wrk2."""

from __future__ import annotations

import re

from ..model.metric import Metric, ParseError, context, failures, higher_is_better, lower_is_better
from .quantities import SECONDS_PER_UNIT, number
from .reading import Format, find_all, find_one, format_of

_BYTES = {f"{prefix}B": 1024**power for power, prefix in enumerate(("", "K", "M", "G", "T", "P"))}
_SOCKET_ERRORS = r"^ *Socket errors: connect (\d+), read (\d+), write (\d+), timeout (\d+)$"
_BAD_RESPONSES = r"^ *Non-2xx or 3xx responses: (\d+)$"


def parse(text: str) -> list[Metric]:
    """The throughput of the successful requests, the latencies, and the failures."""
    return format_of(text, [Format("wrk", (r"Running \S+ test @ ", r"^Requests/sec:"), _report)]).parse(text)


def _report(text: str) -> list[Metric]:
    # wrk prints this line last, so nothing before it is cut off.
    transfer = find_one(r"^Transfer/sec: +([\d.]+)([KMGTP]?B)$", text, "Transfer/sec")
    rate = number(find_one(r"^Requests/sec: +(\S+)$", text, "Requests/sec")[1], "Requests/sec")
    totals = find_one(r"^ *(\d+) requests in (\S+), \S+ read$", text, "the number of requests")
    responses = int(totals[1])

    (bad,) = _counts("Non-2xx", _BAD_RESPONSES, text)
    connect, read, write, late = _counts("Socket errors", _SOCKET_ERRORS, text)
    unanswered = {"connect error": connect, "read error": read, "write error": write}
    # A timeout is a response that came late. It is among the requests, and is missing from the latencies.
    failed = failures(responses + sum(unanswered.values()), {"HTTP 400 or above": bad, "timeout": late, **unanswered})
    return [
        higher_is_better("throughput", rate * ((responses - bad) / responses), "ops/s"),
        *_latencies(text),
        context("samples", responses, "count"),
        context("time", _seconds(totals[2]), "s"),
        context("transfer_rate", number(transfer[1], "Transfer/sec", _BYTES[transfer[2]]), "B/s"),
        *failed,
    ]


def _counts(label: str, pattern: str, text: str) -> list[int]:
    """The counts in a line that wrk prints only if something failed. They are all zero if the line is absent."""
    if not find_all(f"^ *{label}", text):
        return [0] * re.compile(pattern).groups
    return [int(count) for count in find_one(pattern, text, f"a whole line of {label}").groups()]


def _latencies(text: str) -> list[Metric]:
    summary = find_one(r"^ *Latency +(\S+) +(\S+) +(\S+) +\S+%$", text, "the latency")
    found = dict(zip(("mean", "stdev", "max"), summary.groups(), strict=True))
    # wrk2 can add a second, uncorrected distribution.
    for row in find_all(r"^ *(50|75|90|99)(?:\.000)?% +(\S+)$", text.partition("Uncorrected Latency")[0]):
        found[f"p{row[1]}"] = row[2]
    return [lower_is_better(f"latency_{name}", _seconds(word), "s") for name, word in found.items()]


def _seconds(word: str) -> float:
    if not (match := re.fullmatch(r"([\d.]+)(us|ms|s|m|h)", word)):
        raise ParseError(f"'{word}' is not a time")
    return number(match[1], "a time", SECONDS_PER_UNIT[match[2]])
