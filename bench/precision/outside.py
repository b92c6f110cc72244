"""Whether each probe's overhead in turns agrees with that of an outside program in many whole trials."""

from __future__ import annotations

from typing import Any

from plugins.plugin_utils.stats.overhead import Row

from ..lab import Lab
from .runs import judge, measure, spell

PROBE_ROUNDS = 20
OUTSIDE_ROUNDS = 30
RECIPES = {"outside": {"packages": ["fio", "linux-perf", "stress-ng", "sysbench"]}}
STACKS = [
    {"target": "local", "runtime": "native", "client": "client"},
    {"target": "local", "runtime": "docker", "network": ["host", "nat"], "client": "client"},
]
SIZES = {"random_access": {"size": "64m"}, "direct_read": {"size": "8m"}}
PERF_METRIC = {"pattern": r"(\S+) usecs/op", "unit": "us", "better": "lower"}
FIO = "fio --name=job --filename=file --bs=4k --ioengine=psync --time_based --runtime=500ms --output-format=json"


def _command(command: str, metric: dict[str, str] | None = None, **parameters: Any) -> dict[str, Any]:
    """Return a workload that runs a program on the last CPU, as the probes run. Without a metric, it is timed."""
    workload = {"benchmark": "command", "toolbox": "outside", "command": f"taskset -c $(($(nproc) - 1)) {command}"}
    if metric:
        parameters |= {"metrics": {"result": metric}, "headline": "result"}
    return workload | {"seconds": 1} | parameters


def _fio(options: str, direction: str) -> dict[str, Any]:
    metric = {"json": f"jobs[0].{direction}.iops", "unit": "ops/s", "better": "higher"}
    return _command(f"{FIO} {options}", metric, uses_storage=True, disk="16m")


# For each probe, an outside program that does the same operation. None fits copy_up, and bench_netperf does not offer
# TCP_CRR, which would fit tcp_connect.
OUTSIDE = {
    "syscall": _command("perf bench syscall basic --loop=4000000", PERF_METRIC),
    "context_switch": _command("perf bench sched pipe --loop=150000", PERF_METRIC),
    "fork_exec": _command("perf bench syscall execve --loop=700", PERF_METRIC),
    "page_fault": _command("stress-ng --mmap=1 --mmap-bytes=1m --mmap-ops=300"),
    "random_access": _command(
        "sysbench memory --memory-oper=read --memory-access-mode=rnd"
        " --memory-block-size=64M --memory-total-size=256M run",
        {"pattern": r"total time: +(\S+)s", "unit": "s", "better": "lower"},
    ),
    "file_create": _command("stress-ng --touch=1 --touch-method=open --touch-ops=50000", uses_storage=True),
    "direct_read": _fio("--rw=randread --direct=1 --size=8m", "read"),
    "fsync": _fio("--rw=write --overwrite=1 --fdatasync=1 --size=1m", "write"),
    "tcp_rr": {"benchmark": "netperf", "test": "TCP_RR", "duration": 1},
    "tcp_stream": {"benchmark": "netperf", "test": "TCP_STREAM", "message_size": "64k", "duration": 1},
}


def main(lab: Lab) -> None:
    probes = [
        {"benchmark": "probe", "name": test, "test": test, "duration": 0.2, **SIZES.get(test, {})} for test in OUTSIDE
    ]
    programs = [workload | {"name": test} for test, workload in OUTSIDE.items()]
    ours, theirs = _compare(lab, probes, PROBE_ROUNDS), _compare(lab, programs, OUTSIDE_ROUNDS)
    print(f"{'':16}{'':28}{'probe':28}outside program")
    agreeing = 0
    for key, row in ours.items():
        other = theirs[key]
        agrees = _overlap(row, other)
        if agrees:
            agreeing += 1
        print(f"{key[0]:16}{key[1]:28}{spell(row):28}{spell(other):28}{'' if agrees else 'DIFFERS'}")
    judge(f"\n{agreeing} of {len(ours)} pairs of intervals overlap", agreeing == len(ours), "all")


def _compare(lab: Lab, workloads: list[dict[str, Any]], rounds: int) -> dict[tuple[str, str], Row]:
    """Run the workloads, and return their comparisons by workload and stack."""
    experiment = {"stacks": STACKS, "workloads": workloads, "rounds": rounds}
    lab.play("provision", layercost_experiment=experiment, toolbox_recipes=RECIPES)
    return {(row["workload"], row["stack"]): row for row in measure(lab, experiment, report_pages=False).rows}


def _overlap(first: Row, second: Row) -> bool:
    """Whether both rows have an interval, and those have a point in common."""
    lows = [low for row in (first, second) if (low := row["ci_low_pct"]) is not None]
    highs = [high for row in (first, second) if (high := row["ci_high_pct"]) is not None]
    return len(lows) == len(highs) == 2 and max(lows) <= min(highs)
