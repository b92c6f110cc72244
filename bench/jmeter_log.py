"""The time and memory that the parser takes for a JMeter log of a million rows."""

from __future__ import annotations

import random
import subprocess
import sys
from pathlib import Path

from .lab import CHECKOUT, Lab

ROWS = 1_000_000
TARGET_SECONDS, TARGET_MEGABYTES = 10, 100
# JMeter's default columns, which make a longer log than those that the benchmarks save.
HEADER = (
    "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,failureMessage,"
    "bytes,sentBytes,grpThreads,allThreads,URL,Latency,IdleTime,Connect"
)
# A process of its own, so that its peak is the parser's. ru_maxrss would start from that of its parent.
READER = """
import pathlib, sys, time
from plugins.plugin_utils.parsers import parse_file
started = time.monotonic()
values = {metric["metric"]: metric["value"] for metric in parse_file("jmeter", pathlib.Path(sys.argv[1]))}
peak = pathlib.Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
print(time.monotonic() - started, int(peak) * 1024 / 1e6, values["latency_mean"])
"""


def write_log(path: Path) -> float:
    """Returns the mean response time."""
    draw, total = random.Random(1), 0
    with path.open("w") as log:
        print(HEADER, file=log)
        for row in range(ROWS):
            elapsed = round(draw.lognormvariate(3, 1.5))
            total += elapsed
            start, thread, url = 1_700_000_000_000 + row // 5, row % 500, f"http://192.0.2.1/quote?symbol={row}"
            print(
                f"{start},{elapsed},quote,200,OK,users 1-{thread},text,true,,4312,167,500,500,{url},{elapsed},0,0",
                file=log,
            )
    return total / ROWS / 1000


def main(lab: Lab) -> None:
    path = lab.scratch / "million.jtl"
    expected = write_log(path)
    answer = subprocess.run(
        [sys.executable, "-c", READER, path], cwd=CHECKOUT, capture_output=True, text=True, check=True
    )
    seconds, megabytes, mean = map(float, answer.stdout.split())
    if abs(mean / expected - 1) > 1e-9:
        sys.exit(f"The parser read a mean of {mean} s, and the log has {expected} s.")
    verdict = "meets" if seconds < TARGET_SECONDS and megabytes < TARGET_MEGABYTES else "MISSES"
    print(
        f"{ROWS:,} rows, {path.stat().st_size / 1e6:.0f} MB: {seconds:.1f} s and a peak of {megabytes:.0f} MB, "
        f"which {verdict} the target of {TARGET_SECONDS} s and {TARGET_MEGABYTES} MB."
    )
