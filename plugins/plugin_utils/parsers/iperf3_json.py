"""Reads the counts in the JSON report of an iperf3 client or server (--json or --json-stream)."""

from __future__ import annotations

from typing import Any

from ..model.metric import ParseError
from .iperf3_counts import BIDIRECTIONAL, Counts, Datagrams, Flow
from .json_document import amount, find
from .quantities import KILO
from .reading import MANY_RUNS


def one_report(documents: list[Any]) -> Any:
    """The report of the one test in these documents."""
    events = [document for document in documents if find(document, "event")]
    reports = [document for document in documents if not find(document, "event")]
    if events:
        streamed = _from_events(events)
        # --json-stream-full-output prints the whole report once more.
        reports = [streamed, *(one for one in reports if find(one, "start") != streamed.get("start"))]
    if find(reports[0], "start", "accepted_connection"):
        # A server that is stopped reports a last test that never began.
        reports[1:] = [report for report in reports[1:] if find(report, "start", "test_start")]
    if len(reports) > 1:
        raise ParseError(MANY_RUNS)
    return reports[0]


def _from_events(events: list[Any]) -> dict[str, Any]:
    """Assemble the events of --json-stream into the report that --json would have printed."""
    report: dict[str, Any] = {"intervals": []}
    for event in events:
        kind, data = event["event"], event.get("data")
        if "end" in report and kind != "start" and find(report, "start", "accepted_connection"):
            continue  # The server was stopped after the test.
        if kind == "interval":
            report["intervals"].append(data)
        elif kind in ("start", "end", "error"):
            if kind in report and kind != "error":
                raise ParseError(MANY_RUNS)
            report[kind] = data
    return report


def read(report: Any) -> Counts:
    if error := find(report, "error"):
        raise ParseError(f"iperf3 failed: {str(error)[:200]!r}")
    settings = find(report, "start", "test_start")
    is_server = bool(find(report, "start", "accepted_connection"))
    if find(settings, "protocol") not in ("TCP", "UDP", "SCTP"):
        raise ParseError("its JSON is not the report of an iperf3 test")
    if not find(report, "end"):
        raise ParseError("it has no closing totals, so the test did not finish or the text is cut off")
    if _is_bidirectional(report):
        raise ParseError(BIDIRECTIONAL)
    is_receiver = is_server != bool(find(settings, "reverse"))
    is_udp = settings["protocol"] == "UDP"
    totals = report["end"]
    # For UDP, versions before 3.11 give only what was sent, and how much of that was lost.
    is_old_udp = is_udp and not find(totals, "sum_received")
    has_sent = not (is_server and is_receiver)
    has_received = not is_old_udp and (is_receiver or not is_server)
    has_retransmits = has_sent and find(totals, "sum_sent", "retransmits") is not None
    return Counts(
        is_server=is_server,
        is_receiver=is_receiver,
        omits_start=bool(find(settings, "omit")),
        sent=_flow(report, "sum" if is_old_udp else "sum_sent") if has_sent else None,
        received=_flow(report, "sum_received") if has_received else None,
        intervals=_intervals(report) if is_old_udp and is_receiver else [],
        retransmits=amount(totals, "sum_sent", "retransmits") if has_retransmits else None,
        datagrams=_datagrams(totals) if is_udp else None,
    )


def _is_bidirectional(report: Any) -> bool:
    """Whether the test ran with --bidir. Versions before 3.11 do not say so, but have streams in both directions."""
    if find(report, "start", "test_start", "bidir") or find(report, "end", "sum_sent_bidir_reverse"):
        return True
    streams = find(report, "end", "streams")
    ends = [find(stream, "sender") or find(stream, "udp") for stream in streams] if isinstance(streams, list) else []
    return len({bool(find(end, "sender")) for end in ends}) > 1


def _flow(report: Any, key: str) -> Flow:
    flow = Flow(*(amount(report, "end", key, field) for field in ("bits_per_second", "bytes", "seconds")))
    if not flow.seconds:
        raise ParseError(f"end.{key} covers no time, so the test did not finish")
    return flow


def _intervals(report: Any) -> list[Flow]:
    intervals = find(report, "intervals")
    if not isinstance(intervals, list):
        return []
    return [
        Flow(*(amount(interval, "sum", field) for field in ("bits_per_second", "bytes", "seconds")))
        for interval in intervals
        if not find(interval, "sum", "omitted")
    ]


def _datagrams(totals: Any) -> Datagrams:
    total, lost, jitter = (amount(totals, "sum", key) for key in ("packets", "lost_packets", "jitter_ms"))
    return Datagrams(total, lost, jitter / KILO)
