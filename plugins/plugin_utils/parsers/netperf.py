"""Parses netperf's STREAM and request/response tests."""

from __future__ import annotations

import re

from ..model.metric import Metric, ParseError, context, higher_is_better, lower_is_better
from . import netperf_layouts
from .quantities import GIBI, GIGA, KIBI, KILO, MEBI, MEGA, MICRO, number
from .reading import MANY_RUNS

# A UDP_RR test that spent less of its time than this in finished transactions has stalled.
MIN_BUSY_SHARE = 0.95

_NOT_MEASURED = -1
_TRANSACTIONS = "Trans/s"
_BITS_PER_UNIT = {
    "10^3bits/s": KILO,
    "10^6bits/s": MEGA,
    "10^9bits/s": GIGA,
    "Bytes/s": 8,
    "KBytes/s": 8 * KIBI,
    "MBytes/s": 8 * MEBI,
    "GBytes/s": 8 * GIBI,
}
_LATENCIES = {
    "latency_mean": "MEAN_LATENCY",
    "latency_p50": "P50_LATENCY",
    "latency_p90": "P90_LATENCY",
    "latency_p99": "P99_LATENCY",
    "latency_min": "MIN_LATENCY",
    "latency_max": "MAX_LATENCY",
    "latency_stdev": "STDDEV_LATENCY",
}
_CONTEXT = (("time", "ELAPSED_TIME", "s"), ("confidence_width", "THROUGHPUT_CONFID", "%"))


def parse(text: str) -> list[Metric]:
    """The throughput or the rate of transactions, and whichever latencies the output has."""
    if len(re.findall(r" TEST (?:from|to) ", text)) > 1:
        raise ParseError(MANY_RUNS)
    banner = next((line for line in text.split("\n") if re.search(r" TEST (from|to) ", line)), "")
    fields = {
        selector: value
        for selector, value in netperf_layouts.read(text).items()
        if not re.fullmatch(rf"{_NOT_MEASURED}(\.0*)?", value)
    }
    is_udp = "UDP" in banner or fields.get("PROTOCOL") == "UDP"
    # The classic table has no column for it, so it is only in the warning that the confidence was not reached.
    if warning := re.search(r"Confidence intervals: Throughput +: *([\d.]+)%", text):
        fields.setdefault("THROUGHPUT_CONFID", warning[1])
    is_request_response = _is_request_response(banner, fields)
    latencies = _latencies(fields, is_request_response=is_request_response)
    if latencies and "THROUGHPUT" not in fields and not (is_request_response and "TRANSACTION_RATE" in fields):
        metrics = latencies
    elif is_request_response:
        metrics = _request_response(fields, is_udp=is_udp) + latencies
    else:
        metrics = _stream(fields, banner, is_udp=is_udp) + latencies
    return metrics + [context(name, number(fields[key], key), unit) for name, key, unit in _CONTEXT if key in fields]


def _latencies(fields: dict[str, str], *, is_request_response: bool) -> list[Metric]:
    selectors = dict(_LATENCIES)
    if is_request_response and "MEAN_LATENCY" not in fields:
        # netperf works RT_LATENCY out from the rate of transactions, so it means nothing for a stream.
        selectors["latency_mean"] = "RT_LATENCY"
    found = {name: number(fields[key], key, MICRO) for name, key in selectors.items() if key in fields}
    # Whole microseconds show a faster call as 0.
    return [lower_is_better(name, seconds, "s") for name, seconds in found.items() if seconds]


def _is_request_response(banner: str, fields: dict[str, str]) -> bool:
    """Whether this is a request/response test. TRANSACTION_RATE does not tell: a STREAM test prints 1.000 for it."""
    return fields.get("THROUGHPUT_UNITS") == _TRANSACTIONS or bool(
        re.search(r"REQUEST/RESPONSE|SEND\|RECV", f"{banner} {fields.get('DIRECTION', '')}".upper())
    )


def _request_response(fields: dict[str, str], *, is_udp: bool) -> list[Metric]:
    if fields.get("THROUGHPUT_UNITS") == _TRANSACTIONS and "THROUGHPUT" in fields:
        selector = "THROUGHPUT"
    elif "TRANSACTION_RATE" in fields:
        selector = "TRANSACTION_RATE"
    else:
        # With -f, netperf prints the bytes of both directions instead of the transactions.
        return [higher_is_better("throughput", _bit_rate(fields, "THROUGHPUT"), "bit/s")]
    rate = higher_is_better("transaction_rate", number(fields[selector], selector), "ops/s")
    if is_udp and "MEAN_LATENCY" in fields:
        _refuse_stall(rate["value"] * number(fields["MEAN_LATENCY"], "MEAN_LATENCY", MICRO))
    return [rate]


def _refuse_stall(busy_share: float) -> None:
    """Refuse a UDP_RR test that spent too little of its time in finished transactions.

    UDP_RR never resends. After one lost packet it waits for the end, and still divides by the whole time.
    """
    if busy_share < MIN_BUSY_SHARE:
        raise ParseError(
            f"the UDP_RR test stalled, most likely on a lost packet: transactions fill {busy_share:.0%} of its time"
        )


def _stream(fields: dict[str, str], banner: str, *, is_udp: bool) -> list[Metric]:
    if is_udp and "no control" in banner:
        raise ParseError("without a control connection (-N), netperf does not know how much UDP traffic arrived")
    received = higher_is_better("throughput", _bit_rate(fields, "THROUGHPUT"), "bit/s")
    # With -i, the throughput is a mean but the send rate is that of the last iteration, so they do not compare.
    if not is_udp or "LOCAL_SEND_THROUGHPUT" not in fields or "% conf" in banner:
        return [received]
    sent = _bit_rate(fields, "LOCAL_SEND_THROUGHPUT")
    if sent == 0:
        return [received]  # the server was the sender
    # Sending faster is no gain if it is dropped, and a ratio of two losses is no overhead: both are context.
    return [received, context("send_rate", sent, "bit/s"), context("loss", 100 * (1 - received["value"] / sent), "%")]


def _bit_rate(fields: dict[str, str], selector: str) -> float:
    """The value of this selector in bit/s, whichever unit netperf printed it in."""
    for needed in (selector, "THROUGHPUT_UNITS"):
        if needed not in fields:
            raise ParseError(f"{needed} was not measured, not selected with -o or -k, or is cut off")
    unit = fields["THROUGHPUT_UNITS"]
    if unit == "10^0bits/s":
        raise ParseError("with -f b, netperf 2.7 prints bytes and calls them bits; use -f k")
    if unit not in _BITS_PER_UNIT:
        raise ParseError(f"the unit '{unit}' is cut off or is not one of {', '.join(_BITS_PER_UNIT)}, {_TRANSACTIONS}")
    return number(fields[selector], selector, _BITS_PER_UNIT[unit])
