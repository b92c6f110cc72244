"""Reads the counts in the text report that an iperf3 client or server prints by default."""

from __future__ import annotations

import re
from decimal import Decimal

from ..model.metric import ParseError
from .iperf3_counts import BIDIRECTIONAL, Counts, Datagrams, Flow
from .quantities import KIBI, KILO, MILLI, Rounded, number, prefix_factor, rounded
from .reading import MANY_RUNS, fail_if_line_matches, find_all, quote_last_line

# A row may follow a title or a time stamp.
_ROW = re.compile(
    r"\[ *(?P<stream>\d+|SUM)\] +(?P<start>\d+\.\d+)-(?P<end>\d+\.\d+) +sec"
    r" +(?P<size>[\d.]+) (?P<size_prefix>[KMGT]?)Bytes"
    r" +(?P<rate>[\d.]+) (?P<rate_prefix>[KMGT]?)(?P<rate_unit>bits|Bytes)/sec"
    r"(?: +(?P<jitter>[\d.]+) ms +(?P<lost>-?\d+|Unknown)/ *(?P<datagrams>\d+)(?: \(\S+%\))?| +(?P<retransmits>\d+))?"
    r"(?P<rest>.*)$",
    re.MULTILINE,
)
_SUMMARY_HEADER = r"- - - -\n(?:.*Summary Results:\n)?.*\[ ID\] Interval.*\n"
_FAILURE = r"iperf3: (error|interrupt|the (client|server) has)"
# A rate that is rounded by more than this, as with -f g, is worked out from the bytes.
_COARSE = 0.01

Row = re.Match[str]


def read(text: str) -> Counts:
    fail_if_line_matches(
        r"Client connecting to |Server listening on (TCP|UDP) port", text, "it is from iperf 2, not iperf3"
    )
    if "[Role]" in text:
        raise ParseError(BIDIRECTIONAL)
    text = _one_test(text)
    fail_if_line_matches(_FAILURE, text, "iperf3 failed")
    before, summary = _split_at_summary(text)
    rows = _totals(list(_ROW.finditer(summary)), streams=len(find_all(r"\] local \S+ port \d+ connected to ", text)))
    intervals = list(_ROW.finditer(before))
    is_server = "Accepted connection from" in text or "Server listening on" in text
    if all(row["rest"].strip() in ("sender", "receiver") for row in rows):
        return _with_roles(rows, intervals, is_server=is_server)
    if len(rows) == 1 and rows[0]["jitter"] and rows[0][0].endswith("%)") and " Bandwidth " in text:
        return _without_roles(rows[0], intervals, text, is_server=is_server)
    raise ParseError(f"its closing totals are cut off. {quote_last_line(text)}")


def _one_test(text: str) -> str:
    """The text without the other end's report, and without what a server prints while it waits for the next test."""
    text = re.sub(
        r"^Server output:\n(?:.*\n)*?(?=.*iperf Done\.|\Z|.*Connecting to host)", "", text, flags=re.MULTILINE
    )
    openings = find_all(r"Connecting to host |Accepted connection from ", text)
    if len(openings) > 1 or len(find_all(_SUMMARY_HEADER, text)) > 1:
        raise ParseError(MANY_RUNS)
    if openings and (waiting := text.find("Server listening on", openings[0].end())) >= 0:
        return text[:waiting]
    return text


def _split_at_summary(text: str) -> tuple[str, str]:
    """The text before the closing totals, and the text of those totals."""
    if header := re.search(_SUMMARY_HEADER, text):
        return text[: header.start()], text[header.end() :]
    # People often keep only the last lines.
    if first := re.search(r"^.*\bsec .* (sender|receiver)$", text, re.MULTILINE):
        return text[: first.start()], text[first.start() :]
    raise ParseError(
        f"it has no closing totals of iperf3, so the test failed or the text is cut off. {quote_last_line(text)}"
    )


def _totals(rows: list[Row], streams: int) -> list[Row]:
    """Those rows of the summary that are about all streams."""
    if sums := [row for row in rows if row["stream"] == "SUM"]:
        return sums
    if not rows or max(streams, len({row["stream"] for row in rows})) > 1:
        raise ParseError("its closing totals are cut off: the rows of [SUM], or of its one stream, are missing")
    return rows


def _with_roles(rows: list[Row], intervals: list[Row], *, is_server: bool) -> Counts:
    """The counts of a summary whose rows are marked `sender` and `receiver`."""
    by_role = {row["rest"].strip(): row for row in rows}
    if len(by_role) < len(rows):
        raise ParseError(MANY_RUNS)
    if is_server:
        # Old servers print zeros for their client.
        by_role = {role: row for role, row in by_role.items() if float(row["size"])} or by_role
    elif "receiver" not in by_role:
        raise ParseError("the receiver's total is missing, so the text is cut off")
    elif "sender" in by_role and not float(by_role["sender"]["size"]):
        raise ParseError("the sender's total is zero, so the test was interrupted")
    sender, receiver = by_role.get("sender"), by_role.get("receiver")
    return Counts(
        is_server=is_server,
        is_receiver=receiver is not None,
        omits_start=any("omitted" in row["rest"] for row in intervals),
        sent=_flow(sender) if sender else None,
        received=_flow(receiver) if receiver else None,
        intervals=[],
        retransmits=float(sender["retransmits"]) if sender and sender["retransmits"] else None,
        datagrams=_datagrams(receiver or rows[0]),
    )


def _without_roles(row: Row, intervals: list[Row], text: str, *, is_server: bool) -> Counts:
    """The counts of a UDP test before version 3.2, whose one total has the sender's bytes and the receiver's losses."""
    # Only a receiver's intervals have a jitter.
    is_receiver = "Reverse mode" in text or any(interval["jitter"] for interval in intervals)
    if is_server and not float(row["size"]):
        is_receiver = True
    counted = [one for one in intervals if one["stream"] == row["stream"] and "omitted" not in one["rest"]]
    flows = [_flow(interval) for interval in counted] if is_receiver else []
    # The last interval of a server is often a few milliseconds, which its two decimals may show as none.
    if is_receiver and abs(sum(flow.seconds for flow in flows) - _flow(row).seconds) > 0.02:
        raise ParseError("this version says what arrived only in its intervals, and some of those are missing")
    return Counts(
        is_server=is_server,
        is_receiver=is_receiver,
        omits_start=any("omitted" in interval["rest"] for interval in intervals),
        sent=None if is_server and is_receiver else _flow(row),
        received=None,
        intervals=flows,
        datagrams=_datagrams(row),
    )


def _flow(row: Row) -> Flow:
    seconds = float(Decimal(row["end"]) - Decimal(row["start"]))
    size = rounded(row["size"], "the transfer", prefix_factor(row["size_prefix"], KIBI))
    if row["rate_unit"] == "bits":
        rate = rounded(row["rate"], "the bitrate", prefix_factor(row["rate_prefix"], KILO))
    else:
        rate = rounded(row["rate"], "the bitrate", 8 * prefix_factor(row["rate_prefix"], KIBI))
    if seconds and rate.relative_error > max(_COARSE, size.relative_error):
        rate = Rounded(8 * size.value / seconds, 8 * size.error / seconds)
    return Flow(rate.value, round(size.value), seconds)


def _datagrams(row: Row) -> Datagrams | None:
    if not row["jitter"]:
        return None
    # With `Unknown`, the bytes give the loss.
    lost = 0 if row["lost"] == "Unknown" else max(int(row["lost"]), 0)
    return Datagrams(int(row["datagrams"]), lost, number(row["jitter"], "the jitter", MILLI))
