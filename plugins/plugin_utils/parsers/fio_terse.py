"""Reads the jobs in fio's terse output (--minimal), versions 2 to 5. Each job is one line of unnamed fields."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from ..model.metric import ParseError
from .fio_jobs import DIRECTIONS, MIN_WHOLE, MIXED, PERCENTILES, Direction, Job, Latency
from .quantities import KIBI, KILO, MICRO, number
from .reading import MANY_RUNS, find_all

# The pattern by which this format is recognized.
MARKER = r"^(2|[3-5];fio-[^;\n]*);[^;\n]*;\d+;-?\d+;\d+;"

# Where things are within the fields of one direction.
_SIZE, _RATE, _IOPS, _MILLISECONDS = range(4)
_COMPLETION_LATENCY = slice(8, 12)
_PERCENTILES = slice(12, 32)
_LATENCY = slice(32, 36)
_DIRECTION_FIELDS = 41
_DIRECTION_FIELDS_OF_5 = 47
# After the directions: the use of the CPU, the depths, and the shares of each range of latency.
_CLOSING_FIELDS = 34
# After those: each disk's statistics, and with continue_on_error the number of errors.
_TAIL = re.compile(r"(?P<disks>(;[^;]+(;\d+){7};[\d.]+%)*)(;(?P<errors>\d+);-?\d+)?")


class _TerseLine(NamedTuple):
    """What one line of terse output says."""

    job: Job
    # The statistics of the disks, which are the same in all lines of one run.
    disks: str


def read(text: str) -> list[Job]:
    texts = [match[0] for match in find_all(rf"{MARKER}.*", text)]
    if len(set(texts)) < len(texts) or text.count(";fio-") > len(texts):
        raise ParseError(MANY_RUNS)
    lines = [_line(one.split(";")) for one in texts]
    has_copies = len({(line.job.name, line.job.group) for line in lines}) < len(lines)
    is_one_run = re.search(r";[1-9]", lines[0].disks) and all(line.disks == lines[0].disks for line in lines)
    if has_copies and not is_one_run:
        raise ParseError(
            "it has several lines of one job, which may be several runs. "
            "Parse each run by itself, and use --group_reporting with numjobs"
        )
    return [line.job for line in lines]


def _line(fields: list[str]) -> _TerseLine:
    version = fields[0]
    name, group, error, *rest = fields[1:] if version == "2" else fields[2:]
    if int(error):
        raise ParseError(f"the job {name} failed with error {error}")
    width = _DIRECTION_FIELDS_OF_5 if version == "5" else _DIRECTION_FIELDS
    blocks = []
    while len(rest) >= width and all("%=" in field for field in rest[_PERCENTILES]):
        blocks.append(rest[:width])
        rest = rest[width:]
    if (
        not blocks
        or len(rest) < _CLOSING_FIELDS
        or not all(map(_is_percentage, (*rest[:2], rest[_CLOSING_FIELDS - 1])))
    ):
        raise ParseError(f"the line of the job {name} is cut off, or is not in terse version {version}")
    tail = _TAIL.match(";".join(["", *rest[_CLOSING_FIELDS:]]))
    if tail and int(tail["errors"] or 0):
        raise ParseError(f"the job {name} went on after {tail['errors']} errors")
    # Version 3 has no trims. With unified_rw_reporting=both, one more block repeats the others.
    names = [MIXED] if len(blocks) == 1 else DIRECTIONS[: 2 if version == "3" else 3]
    directions = {key: _direction(block) for key, block in zip(names, blocks, strict=False) if block[_SIZE] != "0"}
    return _TerseLine(Job(name, int(group), directions), tail["disks"] if tail else "")


def _is_percentage(field: str) -> bool:
    return re.fullmatch(r"[\d.]+%", field) is not None


def _direction(block: list[str]) -> Direction:
    seconds = number(block[_MILLISECONDS], "the runtime") / KILO
    rate = number(block[_RATE], "the bandwidth", KIBI)
    if seconds > 1:
        # The rate and the size are both cut to whole KiB. After more than a second, the size has more digits.
        rate = number(block[_SIZE], "the size", KIBI) / seconds
    latencies = {"latency": _latency(block[_LATENCY])}
    if percentiles := _percentiles(block[_PERCENTILES]):
        latencies["completion_latency"] = _latency(block[_COMPLETION_LATENCY]) | percentiles
    iops = number(block[_IOPS], "the IOPS")
    return Direction(rate, iops if iops >= MIN_WHOLE else math.nan, seconds, latencies)


def _latency(fields: list[str]) -> Latency:
    least, most, mean, stdev = fields
    if not number(mean, "a mean latency"):
        return {}
    printed = {"mean": mean, "stdev": stdev}
    printed |= {name: word for name, word in (("min", least), ("max", most)) if number(word, name) >= MIN_WHOLE}
    return {name: number(word, f"a latency's {name}", MICRO) for name, word in printed.items()}


def _percentiles(fields: list[str]) -> Latency:
    printed = {number(rank, "a percentile"): word for rank, __, word in (field.partition("%=") for field in fields)}
    return {
        f"p{rank}": number(printed[rank], "a percentile", MICRO)
        for rank in PERCENTILES
        if number(printed.get(rank, "0"), "a percentile") >= MIN_WHOLE
    }
