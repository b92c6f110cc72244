"""The JSON report of an iperf3 client, or bench_iperf3's list of the reports of clients that ran at once."""

from __future__ import annotations

from typing import Any, NamedTuple

from . import json_document
from .json_document import amount, find
from .metric import Metric, ParseError, context, higher, lower
from .quantities import KILO
from .reading import refuse_line

OPTIONS = ("clients",)


class Flow(NamedTuple):
    """What one end counted."""

    bits_per_second: float
    size: float
    seconds: float


class Client(NamedTuple):
    sent: Flow
    received: Flow
    is_udp: bool
    # The report's `end` section.
    totals: Any
    # By a clock that all clients share.
    ended: float


def parse(text: str, clients: int | None = None) -> list[Metric]:
    refuse_line(r'^iperf3: (error|interrupt)|"error":\s*"', text, "iperf3 failed")
    document = json_document.read(text)
    if isinstance(document, list):
        found = [_client(find(entry, "report"), amount(entry, "ended")) for entry in document]
    else:
        found = [_client(document, 0)]
    if clients not in (None, len(found)):
        raise ParseError(f"it has the reports of {len(found)} clients, not of {clients}")
    if len({client.is_udp for client in found}) > 1:
        raise ParseError("it mixes TCP and UDP")
    sent, received = [client.sent for client in found], [client.received for client in found]
    ends = [client.ended for client in found]
    return [
        higher("throughput", _total_rate(received, ends), "bit/s"),
        # Sending faster is no gain if it is dropped, or still in a buffer.
        context("send_rate", _total_rate(sent, ends), "bit/s"),
        context("bytes_received", sum(flow.size for flow in received), "B"),
        context("bytes_sent", sum(flow.size for flow in sent), "B"),
        *(_datagrams(found) if found[0].is_udp else _retransmits(found)),
        *(_shares(found) if len(found) > 1 else []),
    ]


def _client(report: Any, ended: float) -> Client:
    protocol = find(report, "start", "test_start", "protocol")
    if protocol not in ("TCP", "UDP") or not find(report, "start", "connecting_to"):
        raise ParseError("its JSON is not the report of a TCP or UDP client")
    if find(report, "start", "test_start", "bidir") or find(report, "end", "sum_sent_bidir_reverse"):
        raise ParseError("with --bidir it holds two tests; run each direction by itself")
    is_udp = protocol == "UDP"
    if is_udp and not find(report, "end", "sum_received"):
        # Older versions give only what was sent, and how much of that was lost.
        sent = _flow(report, "sum")
        arrived = 1 - amount(report, "end", "sum", "lost_percent") / 100
        received = Flow(sent.bits_per_second * arrived, round(sent.size * arrived), sent.seconds)
    else:
        sent, received = _flow(report, "sum_sent"), _flow(report, "sum_received")
    if received.bits_per_second <= 0:
        raise ParseError("nothing that a client sent arrived")
    return Client(sent, received, is_udp, report["end"], ended)


def _flow(report: Any, key: str) -> Flow:
    flow = Flow(*(amount(report, "end", key, field) for field in ("bits_per_second", "bytes", "seconds")))
    if not flow.seconds:
        raise ParseError(f"end.{key} covers no time, so the test did not finish")
    return flow


def _total_rate(flows: list[Flow], ends: list[float]) -> float:
    """All bits over the time from the first start to the last end. Rates add up only while their clients overlap."""
    if len(flows) == 1:
        return flows[0].bits_per_second
    span = max(ends) - min(end - flow.seconds for flow, end in zip(flows, ends, strict=True))
    return 8 * sum(flow.size for flow in flows) / span


def _retransmits(clients: list[Client]) -> list[Metric]:
    """Context, since a baseline often has none. Only some systems count them."""
    if any("retransmits" not in client.totals["sum_sent"] for client in clients):
        return []
    return [context("retransmits", sum(amount(each.totals, "sum_sent", "retransmits") for each in clients), "count")]


def _datagrams(clients: list[Client]) -> list[Metric]:
    packets, lost, jitter = (
        sum(amount(client.totals, "sum", key) for client in clients) for key in ("packets", "lost_packets", "jitter_ms")
    )
    if not packets:
        raise ParseError("it counts no datagram")
    return [
        lower("jitter", jitter / len(clients) / KILO, "s"),
        context("packets", packets, "count"),
        context("loss", 100 * lost / packets, "%"),
    ]


def _shares(clients: list[Client]) -> list[Metric]:
    rates = [client.received.bits_per_second for client in clients]
    starts, ends = [each.ended - each.received.seconds for each in clients], [each.ended for each in clients]
    return [
        *(context(f"client_{place}_throughput", rate, "bit/s") for place, rate in enumerate(rates, start=1)),
        context("client_fairness", sum(rates) ** 2 / (len(rates) * sum(rate**2 for rate in rates)), "ratio"),
        context("client_overlap", 100 * max(0, min(ends) - max(starts)) / (max(ends) - min(starts)), "%"),
    ]
