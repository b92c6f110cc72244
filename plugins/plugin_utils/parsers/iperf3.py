"""Parses the report of an iperf3 client or server, or bench_iperf3's list of the reports of concurrent clients."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..model.metric import Metric, ParseError, context, higher_is_better, lower_is_better
from . import iperf3_json, iperf3_text, json_document
from .iperf3_counts import Counts, Datagrams, Flow, arrived, lost_datagrams
from .json_document import amount, find
from .reading import MANY_RUNS, fail_if_line_matches, find_all

OPTIONS = ("clients",)


class Client(NamedTuple):
    """The traffic between one client and its server."""

    # None in the report of a server that received.
    sent: Flow | None
    received: Flow
    retransmits: float | None
    datagrams: Datagrams | None
    # When the client ended, by a clock that all clients share.
    ended: float


def parse(text: str, clients: int | None = None) -> list[Metric]:
    """The throughput and its context, over all clients. `clients` is the number of reports that the text must have."""
    reports = _reports(text)
    if clients not in (None, len(reports)):
        raise ParseError(f"it has the reports of {len(reports)} clients, not of {clients}")
    first = reports[0][0]
    if len(reports) == 1 and arrived(first) is None:
        return _of_sending_server(first)
    found = [_client(counts, ended) for counts, ended in reports]
    if len({client.datagrams is None for client in found}) > 1:
        raise ParseError("it mixes TCP and UDP")
    sent = [client.sent for client in found if client.sent]
    received = [client.received for client in found]
    ends = [client.ended for client in found]
    metrics = [higher_is_better("throughput", _total_rate(received, ends), "bit/s")]
    metrics.append(context("bytes_received", sum(flow.size for flow in received), "B"))
    if len(sent) == len(found):
        # Sending faster is no gain if it is dropped, or still in a buffer.
        metrics.insert(1, context("send_rate", _total_rate(sent, ends), "bit/s"))
        metrics.append(context("bytes_sent", sum(flow.size for flow in sent), "B"))
    if found[0].datagrams:
        metrics += _datagrams(found)
    else:
        metrics += _retransmits([client.retransmits for client in found])
    if len(found) > 1:
        metrics += _shares(found)
    return metrics


def _reports(text: str) -> list[tuple[Counts, float]]:
    """Each report's counts, and the time at which its client ended."""
    # With --get-server-output, a client's text ends with its server's JSON.
    text = re.sub(r"^Server JSON output:\n\{\n(?:[ \t].*\n)*\}$", "", text, flags=re.MULTILINE)
    if not find_all(r'^\{|^\[\s*\{|"test_start":', text):
        return [(iperf3_text.read(text), 0)]
    # With --get-server-output, a string in the JSON has the server's text.
    if any('"server_output_text"' not in line[0] for line in find_all(r"^.*\[ ID\] Interval.*", text)):
        raise ParseError(MANY_RUNS)
    if not re.search(r'"accepted_connection":', text):
        fail_if_line_matches(r'^iperf3: (error|interrupt)|"error":\s*"', text, "iperf3 failed")
    document = iperf3_json.one_report(json_document.read_all(text))
    if isinstance(document, list):
        return [(iperf3_json.read(find(entry, "report")), amount(entry, "ended")) for entry in document]
    return [(iperf3_json.read(document), 0)]


def _of_sending_server(counts: Counts) -> list[Metric]:
    """The metrics of a server that sent, as with -R. It knows only what it sent, so there is no `throughput`."""
    if counts.datagrams or not counts.sent:
        raise ParseError("with -u and -R, the server is not told what arrived. Parse the client's report")
    rate = higher_is_better("send_rate", counts.sent.bits_per_second, "bit/s")
    return [rate, context("bytes_sent", counts.sent.size, "B"), *_retransmits([counts.retransmits])]


def _client(counts: Counts, ended: float) -> Client:
    received = arrived(counts)
    if not received or received.bits_per_second <= 0:
        raise ParseError("nothing that a client sent arrived, or the test was interrupted")
    datagrams = counts.datagrams
    if datagrams:
        datagrams = datagrams._replace(lost=lost_datagrams(datagrams, counts.sent, received))
    return Client(counts.sent, received, counts.retransmits, datagrams, ended)


def _total_rate(flows: list[Flow], ends: list[float]) -> float:
    """All bits over the time from the first start to the last end. Rates add up only while their clients overlap."""
    if len(flows) == 1:
        return flows[0].bits_per_second
    span = max(ends) - min(end - flow.seconds for flow, end in zip(flows, ends, strict=True))
    return 8 * sum(flow.size for flow in flows) / span


def _retransmits(counts: list[float | None]) -> list[Metric]:
    """The total of the retransmits, or nothing unless every client counted them, as only some systems do.

    It is context and gets no overhead, since a baseline often has none.
    """
    known = [count for count in counts if count is not None]
    return [context("retransmits", sum(known), "count")] if len(known) == len(counts) else []


def _datagrams(clients: list[Client]) -> list[Metric]:
    """The jitter, the number of packets and the loss of a UDP test."""
    each = [client.datagrams for client in clients if client.datagrams]
    packets = sum(one.total for one in each)
    if not packets:
        raise ParseError("it counts no datagram")
    metrics = [
        context("packets", packets, "count"),
        context("loss", 100 * sum(one.lost for one in each) / packets, "%"),
    ]
    # The text has three decimals of a millisecond, which a fast link does not reach.
    if jitter := sum(one.jitter for one in each) / len(each):
        metrics.insert(0, lower_is_better("jitter", jitter, "s"))
    return metrics


def _shares(clients: list[Client]) -> list[Metric]:
    """How several clients shared the link: each one's throughput, their fairness, and how far they overlapped."""
    rates = [client.received.bits_per_second for client in clients]
    starts = [client.ended - client.received.seconds for client in clients]
    ends = [client.ended for client in clients]
    return [
        *(context(f"client_{number}_throughput", rate, "bit/s") for number, rate in enumerate(rates, start=1)),
        context("client_fairness", sum(rates) ** 2 / (len(rates) * sum(rate**2 for rate in rates)), "ratio"),
        context("client_overlap", 100 * max(0, min(ends) - max(starts)) / (max(ends) - min(starts)), "%"),
    ]
