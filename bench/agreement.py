"""Compare layercost-linpack and layercost-stream with HPL and STREAM as HPC Challenge runs them.

Run as root: python -m bench.agreement TOOLBOX_ROOT
The root holds our two programs, Debian's hpcc and /.layercost/busybox.

In Debian 13's hpcc, STREAM's copy is a call to memcpy, and ours is a loop like the other three kernels.
memcpy is faster on arrays so large that it writes around the cache.
"""

from __future__ import annotations

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from plugins.plugin_utils.common.errors import LabError
from plugins.plugin_utils.parsers import parse
from plugins.plugin_utils.parsers.stream import KERNELS
from plugins.plugin_utils.stats.intervals import paired_interval

ORDER = 4000
BLOCK_SIZE = 192
# hpcc has no other setting for STREAM: its three arrays share the memory of HPL's matrix, and it makes ten passes.
ARRAY_BYTES = ORDER * ORDER // 3 * 8
PASSES = 10
# Debian builds hpcc without OpenMP, so its STREAM has one thread.
THREADS = 1
TIME_BUDGET_SECONDS = 230
MIN_ROUNDS = 3

BUSYBOX = "/.layercost/busybox"
REQUIRED = ("/usr/local/bin/layercost-linpack", "/usr/local/bin/layercost-stream", "/usr/bin/hpcc", BUSYBOX)
FIGURES = {"rate": "GFLOP/s"} | dict.fromkeys(KERNELS, "GB/s")

Figures = dict[str, float]


def run_inside(root: Path, script: str) -> str:
    """Run a script in the root, with only loopback, since MPI opens sockets on every interface that it finds."""
    namespaces = ["unshare", "--net", "--uts", f"--mount-proc={root / 'proc'}"]
    environment = ["/usr/bin/env", "-i", "PATH=/usr/local/bin:/usr/bin", f"OPENBLAS_NUM_THREADS={THREADS}"]
    setup = f"{BUSYBOX} ip link set lo up; {BUSYBOX} hostname localhost"
    command = [*namespaces, "chroot", str(root), *environment, "sh", "-ec", f"{setup}; {script}"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise LabError(f"'{script}' failed with status {result.returncode}: {result.stderr.strip()}")
    return result.stdout


def figures_of(linpack_output: str, stream_output: str) -> Figures:
    metrics = parse("linpack", linpack_output) + parse("stream", stream_output)
    figures = {metric["metric"]: metric["value"] for metric in metrics}
    if (figures["order"], figures["array_size"]) != (ORDER, ARRAY_BYTES):
        raise LabError(f"A run used order {figures['order']:.0f} and arrays of {figures['array_size']:.0f} bytes.")
    return figures


def run_ours(root: Path) -> Figures:
    """Return our figures, with STREAM's best pass in place of all passes, since that is what hpcc gives."""
    figures = figures_of(
        run_inside(root, f"layercost-linpack {ORDER} {THREADS} 0"),
        run_inside(root, f"layercost-stream {ARRAY_BYTES} {THREADS} {PASSES}"),
    )
    return figures | {kernel: figures[f"{kernel}_best"] for kernel in KERNELS}


def run_hpcc(root: Path) -> Figures:
    with tempfile.TemporaryDirectory(dir=root / "tmp") as name:
        directory = Path(name)
        (directory / "hpccinf.txt").write_text(hpcc_input())
        inside = f"/tmp/{directory.name}"
        run_inside(root, f"cd {inside}; HOME={inside} TMPDIR={inside} hpcc")
        report = (directory / "hpccoutf.txt").read_text()
    return figures_of(report, report)


def hpcc_input() -> str:
    """hpcc reads the first word of each line, in this order."""
    settings = [
        ("-", "title"),
        ("-", "title"),
        ("HPL.out", "output file, unused"),
        (8, "write to hpccoutf.txt"),
        *_one_value("order", ORDER),
        *_one_value("block size", BLOCK_SIZE),
        (0, "processes by row"),
        *_one_value("grid rows", 1),
        (1, "grid columns"),
        (16.0, "residual limit"),
        *_one_value("panel factorization: right-looking", 2),
        *_one_value("columns at which recursion stops", 4),
        *_one_value("panels in each recursion", 2),
        *_one_value("recursive factorization: Crout", 1),
        *_one_value("broadcast: modified ring", 1),
        *_one_value("look-ahead", 1),
        (2, "mixed swapping"),
        (64, "swapping threshold"),
        (0, "L transposed"),
        (0, "U transposed"),
        (1, "equilibrate"),
        (8, "alignment in doubles"),
        ("-", "PTRANS follows"),
        (0, "further orders"),
        (0, "their values"),
        (0, "further block sizes"),
        (0, "their values"),
    ]
    return "".join(f"{value} {meaning}\n" for value, meaning in settings)


def _one_value(meaning: str, value: int) -> list[tuple[int, str]]:
    return [(1, "value follows"), (value, meaning)]


def measure(root: Path) -> tuple[list[Figures], list[Figures]]:
    """Rounds of ours and hpcc's, taking turns to go first, for as long as another round fits the budget."""
    results: dict[Callable[[Path], Figures], list[Figures]] = {run_ours: [], run_hpcc: []}
    start = time.monotonic()
    for done in itertools.count(1):
        for run in list(results)[:: 1 if done % 2 else -1]:
            results[run].append(run(root))
        elapsed = time.monotonic() - start
        print(f"round {done} done after {elapsed:.0f} s", file=sys.stderr, flush=True)
        if done >= MIN_ROUNDS and elapsed + elapsed / done > TIME_BUDGET_SECONDS:
            break
    return results[run_ours], results[run_hpcc]


def comparison(name: str, ours: list[float], theirs: list[float]) -> str:
    means = f"{fmean(ours) / 1e9:8.2f} {fmean(theirs) / 1e9:8.2f} {FIGURES[name]:8}"
    line = f"{'linpack' if name == 'rate' else name:8}{means} {fmean(ours) / fmean(theirs):6.3f}"
    interval = paired_interval(ours, theirs)
    if interval is None:
        return f"{line}  unbounded"
    low, high = interval
    return f"{line}  {low:.3f} to {high:.3f}  {'within the noise' if low <= 1 <= high else 'differs'}"


def main(root: Path) -> None:
    if os.geteuid() != 0:
        raise LabError("The comparison needs root, for chroot and a network namespace.")
    root = root.resolve()
    if missing := [path for path in REQUIRED if not (root / path.lstrip("/")).exists()]:
        raise LabError(f"{root} lacks {', '.join(missing)}.")
    ours, theirs = measure(root)
    print(f"Order {ORDER}, arrays of {ARRAY_BYTES} bytes, {THREADS} thread, {len(ours)} interleaved rounds")
    print(f"{'':8}{'ours':>8} {'hpcc':>8} {'':8} {'ratio':>6}  95% interval")
    for name in FIGURES:
        print(comparison(name, [figures[name] for figures in ours], [figures[name] for figures in theirs]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("root", type=Path, metavar="TOOLBOX_ROOT")
    try:
        main(parser.parse_args().root)
    except LabError as error:
        sys.exit(str(error))
