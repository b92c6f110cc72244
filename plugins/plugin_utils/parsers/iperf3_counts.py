"""What a report of iperf3 has counted, in any of its formats, and what follows from that about the traffic."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ..model.metric import ParseError

BIDIRECTIONAL = "with --bidir it holds two tests; run each direction by itself"
# The two ends stop counting at slightly different times, so two ways to count the loss differ by up to this.
_LOSS_SLACK_PCT = 1


class Flow(NamedTuple):
    """The traffic that one end counted. `size` is in bytes."""

    bits_per_second: float
    size: float
    seconds: float


class Datagrams(NamedTuple):
    """The counts of a UDP test. `jitter` is in seconds."""

    total: float
    lost: float
    jitter: float


@dataclass(frozen=True)
class Counts:
    """What one report says, in a form that is the same for text and JSON."""

    is_server: bool
    # Whether the end that wrote the report received the traffic.
    is_receiver: bool
    # Whether -O left out the first seconds of the test.
    omits_start: bool
    # None where the report has no figure. A server has none of its client's, and old versions none of a UDP receiver's.
    sent: Flow | None
    received: Flow | None
    # The end's own intervals, without those that -O omits.
    intervals: list[Flow]
    retransmits: float | None = None
    datagrams: Datagrams | None = None


def arrived(counts: Counts) -> Flow | None:
    """The traffic that the receiver got. None for the report of a server that sent, which is not told that."""
    if counts.is_server and not counts.is_receiver:
        return None
    if counts.received:
        return counts.received
    if counts.is_receiver:
        return _total_of(counts.intervals)
    if not counts.sent or not counts.datagrams or not counts.datagrams.total:
        raise ParseError("it has no figure of the receiver's, so the test did not finish")
    if counts.omits_start:
        raise ParseError(
            "with -u and -O, this version counts the omitted seconds' losses too, and does not say what arrived. "
            "Leave out -O, parse the server's report, or use iperf 3.11 or later"
        )
    share = 1 - counts.datagrams.lost / counts.datagrams.total
    return Flow(counts.sent.bits_per_second * share, round(counts.sent.size * share), counts.sent.seconds)


def lost_datagrams(datagrams: Datagrams, sent: Flow | None, received: Flow) -> float:
    """The number of lost datagrams: iperf3's own count, unless the bytes contradict it.

    That count misses the last datagrams, and may include those of the omitted seconds.
    """
    if not sent or not sent.size:
        return datagrams.lost
    by_bytes = datagrams.total * max(1 - received.size / sent.size, 0)
    if abs(by_bytes - datagrams.lost) > datagrams.total * _LOSS_SLACK_PCT / 100:
        return by_bytes
    return datagrams.lost


def _total_of(intervals: list[Flow]) -> Flow:
    seconds = sum(interval.seconds for interval in intervals)
    if not seconds:
        raise ParseError("this version says what arrived only in its intervals, and the text has none")
    bits = sum(interval.bits_per_second * interval.seconds for interval in intervals)
    return Flow(bits / seconds, sum(interval.size for interval in intervals), seconds)
