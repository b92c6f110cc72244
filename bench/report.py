"""What a report costs: the numbers of many samples, and the page of `quick`."""

from __future__ import annotations

import os
import random
import time
from pathlib import Path

from .lab import Lab

STACKS, METRICS, ROUNDS = 20, 5, 10
SIZES = (25_000, 50_000, 100_000, 200_000)


def main(lab: Lab) -> None:
    print(f"{'samples':>10}{'seconds':>10}{'MB':>8}{'µs a sample':>14}   JSON and CSV, by the whole playbook")
    for count in SIZES:
        path = write_samples(lab.scratch / "samples.csv", count)
        seconds, megabytes = timed(lab, layercost_samples=str(path), layercost_baseline="stack-0", report_pages=False)
        print(f"{count:10,}{seconds:10.1f}{megabytes:8.0f}{1e6 * seconds / count:14.0f}")
    print("The targets for 100,000 are 10 s and 500 MB.")
    seconds, megabytes = timed(lab, layercost_samples=str(path), layercost_baseline="stack-0")
    print(f"With the pages, the last takes {seconds:.1f} s and {megabytes:.0f} MB.")

    lab.play("site", report_pages=False)
    seconds, __ = timed(lab)
    size = (lab.latest / "report.html").stat().st_size / 1e6
    print(f"The report of quick takes {seconds:.1f} s, and its page {size:.2f} MB. The targets are 10 s and 2 MB.")


def write_samples(path: Path, count: int) -> Path:
    generator, workloads = random.Random(1), count // (STACKS * METRICS * ROUNDS)
    lines = (
        f"stack-{stack},workload-{workload},metric-{metric},s,lower,{generator.gauss(1 + stack / 100, 0.02)},{number}\n"
        for workload in range(workloads)
        for stack in range(STACKS)
        for metric in range(METRICS)
        for number in range(ROUNDS)
    )
    path.write_text("stack,workload,metric,unit,better,value,round\n" + "".join(lines))
    return path


def timed(lab: Lab, **variables: object) -> tuple[float, float]:
    """The seconds of the playbook report, and the peak megabytes of its largest process."""
    started = time.monotonic()
    __, status, usage = os.wait4(lab.start("report", **variables).pid, 0)
    if status:
        raise SystemExit((lab.scratch / "log").read_text()[-4000:])
    return time.monotonic() - started, usage.ru_maxrss * 1024 / 1e6
