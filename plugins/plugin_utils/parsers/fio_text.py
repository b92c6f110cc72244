"""Reads the jobs in the text report that fio 2 and 3 print by default."""

from __future__ import annotations

import re
from decimal import Decimal

from ..model.metric import ParseError
from .fio_jobs import (
    ALL_CLIENTS,
    DIRECTIONS,
    MIN_WHOLE,
    MIXED,
    PERCENTILES,
    WRITING_PATTERNS,
    Direction,
    Job,
    Latency,
)
from .quantities import KIBI, KILO, MICRO, MILLI, NANO, Rounded, number, prefix_factor, rounded
from .reading import MANY_RUNS, fail_if_line_matches, find_all, find_one, quote_last_line

# The pattern by which this format is recognized.
MARKER = r": \((g=\d+\): rw=|groupid=\d+, jobs=)"

_JOB = r"^(?P<name>.*): \(groupid=(?P<group>\d+), jobs=(?P<count>\d+)\): err= *(?P<error>-?\d+)"
_GROUP = r"^Run status group (\d+) \(all jobs\):\n((?: +[A-Z]+: .*(?:\n|\Z))*)"
_DIRECTION = rf"^ +({'|'.join((*DIRECTIONS, MIXED))}) ?: (?=IOPS=|io=)"
# The first line of a direction, from version 2.17 on and before it.
_NEW_RATES = r"IOPS=(?P<iops>\S+), BW=(?P<rate>\S+) \((?P<other_rate>\S+)\)\((?P<size>\S+)/(?P<milliseconds>\d+)msec\)"
_OLD_RATES = r"io=(?P<size>[^,]+), bw=(?P<rate>[^,]+), iops=(?P<iops>[^,]+), runt= *(?P<milliseconds>\d+)msec"
_QUANTITY = re.compile(r" *(?P<digits>[\d.]+) ?(?P<prefix>[kKMGTP]?)(?P<binary>i?)(?P<unit>B|bit|)(/s)? *")
_SECONDS = {"nsec": NANO, "usec": MICRO, "msec": MILLI}


def read(text: str) -> list[Job]:
    fail_if_line_matches(r"^ +errors +: total=[1-9]", text, "fio went on after errors")
    headers = find_all(_JOB, text)
    groups = find_all(_GROUP, text)
    if len(find_all(r"Starting \d+ (process|thread)", text)) > 1 or len({one[1] for one in groups}) < len(groups):
        raise ParseError(f"{MANY_RUNS}. With --status-interval, keep only the last report")
    if not headers:
        raise ParseError(f"it has no job's results, so fio failed or the text is cut off. {quote_last_line(text)}")
    ends = [header.start() for header in headers[1:]] + [len(text)]
    jobs = [_job(header, text[header.end() : end], text) for header, end in zip(headers, ends, strict=True)]
    _check_whole(text, jobs, groups, sum(int(header["count"]) for header in headers if header["name"] != ALL_CLIENTS))
    return jobs


def _check_whole(text: str, jobs: list[Job], groups: list[re.Match[str]], reported: int) -> None:
    """Refuse a text that lacks a part of the run, or has parts of two runs. `reported` counts the jobs that it has."""
    started = re.search(r"Starting (\d+) (?:process|thread)\w*(?: and (\d+) )?", text)
    if started and reported != int(started[1]) + int(started[2] or 0):
        raise ParseError(
            f"it has the results of {reported} jobs after '{started[0].strip()}', so it is not one whole run"
        )
    for group in groups:
        expected = {word.lower() for word in re.findall(r"([A-Z]+): ", group[2])}
        found = {name for job in jobs if job.group == int(group[1]) for name in job.directions}
        if found and (missing := expected - found - {MIXED}):
            raise ParseError(f"group {group[1]} has a total of {min(missing)}s that none of its jobs has")


def _job(header: re.Match[str], section: str, text: str) -> Job:
    name, group = header["name"], int(header["group"])
    if int(header["error"]):
        raise ParseError(f"the job {name} failed with error {header['error']}")
    __, *parts = re.split(_DIRECTION, section, flags=re.MULTILINE)
    printed = dict(zip(parts[::2], parts[1::2], strict=True))
    if not printed:
        raise ParseError(f"the job {name} has no line of rates, so it read and wrote nothing")
    if len(printed) > 1:
        printed.pop(MIXED, None)
    issued = _issued(section)
    directions = {key: _direction(lines, issued[key]) for key, lines in printed.items()}
    # With group_reporting, the results under one job's name are those of its whole group.
    owner = re.escape(name) if header["count"] == "1" else ".*"
    patterns = {banner[1] for banner in find_all(rf"^{owner}: \(g={group}\): rw=(\w+)", text)}
    only_writes = patterns <= set(WRITING_PATTERNS) if patterns else None
    return Job(name, group, directions, only_writes, _latency(section, "sync"))


def _issued(section: str) -> dict[str, int]:
    """The number of operations in each direction. That line comes after all of a job's latencies."""
    pattern = r"^ +issued[a-z/ ]*: total=(?:r=)?(\d+)[,/](?:w=)?(\d+)[,/](?:d=)?(\d+).* short="
    line = find_one(pattern, section, "a job's line `issued`")
    counts = [int(count) for count in line.groups()]
    return dict(zip(DIRECTIONS, counts, strict=True)) | {MIXED: sum(counts)}


def _direction(lines: str, issued: int) -> Direction:
    """Read the lines of one direction. Each rate comes from whichever of the rounded figures has the most digits."""
    first = re.match(_NEW_RATES, lines) or re.match(_OLD_RATES, lines)
    if not first:
        raise ParseError(f"a line of rates is cut off or damaged: {lines.splitlines()[0][:100]!r}")
    seconds = int(first["milliseconds"]) / KILO
    if not seconds:
        raise ParseError("a job took under a millisecond, which fio does not time. Raise its size")
    # Before 2.17, fio wrote KB for 1024 bytes.
    base = KILO if first.re.pattern == _NEW_RATES else KIBI
    size = _quantity(first["size"], base)
    rates = [Rounded(size.value / seconds, size.error / seconds)]
    rates += [_quantity(word, base) for word in (first["rate"], first.groupdict().get("other_rate")) if word]
    iops = _quantity(first["iops"], KILO)
    # fio cuts the decimals off the IOPS, so the true figure may be up to twice the error above.
    is_exact = abs(issued / seconds - iops.value) <= 2 * iops.error
    latencies = {"latency": _latency(lines, "lat")}
    if _percentiles(lines, "clat"):
        latencies["completion_latency"] = _latency(lines, "clat")
    best = min(rates, key=lambda rate: rate.relative_error)
    return Direction(best.value, issued / seconds if is_exact else iops.value, seconds, latencies)


def _quantity(word: str, base: int) -> Rounded:
    """A figure such as 10.1k or 6554KiB/s, in base units. `base` is what a prefix without an i stands for."""
    match = _QUANTITY.fullmatch(word)
    if not match:
        raise ParseError(f"'{word}' is not a number with one of fio's units")
    factor = Decimal(prefix_factor(match["prefix"], KIBI if match["binary"] else base))
    return rounded(match["digits"], f"'{word}'", factor / 8 if match["unit"] == "bit" else factor)


def _latency(lines: str, kind: str) -> Latency:
    found = find_all(rf"^ +{kind} \((\w+)\): min=([^,]+), max=([^,]+), avg=([^,]+), stdev=(.+)$", lines)
    if not found:
        return {}
    if len(found) > 1 or found[0][1] not in _SECONDS:
        raise ParseError(f"the lines of '{kind}' are damaged, or one above them is missing")
    least, most, mean, stdev = (_quantity(word, KILO).value for word in found[0].groups()[1:])
    if not mean:
        return {}
    printed = {"mean": mean, "stdev": stdev}
    printed |= {name: value for name, value in (("min", least), ("max", most)) if value >= MIN_WHOLE}
    unit = _SECONDS[found[0][1]]
    return {name: number(repr(value), name, unit) for name, value in printed.items()} | _percentiles(lines, kind)


def _percentiles(lines: str, kind: str) -> Latency:
    table = re.search(rf"^ +{kind} percentiles \(([num]sec)\):\n((?: +\|.*\n)+)", lines, re.MULTILINE)
    if not table:
        return {}
    printed = {float(rank): value for rank, value in re.findall(r"([\d.]+)th=\[ *(\d+)\]", table[2])}
    return {
        f"p{rank}": number(printed[rank], "a percentile", _SECONDS[table[1]])
        for rank in PERCENTILES
        if int(printed.get(rank, 0)) >= MIN_WHOLE
    }
