"""Run directories for tests, written as the trial engine writes them."""

from ansible_collections.layercost.lab.plugins.plugin_utils.model.run_directory import RunDirectory
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results

NATIVE, BIND, VOLUME = "local/native", "local/docker/bind", "local/docker/volume"
WORKLOAD = "iozone size=32m"
COSTS = {NATIVE: 1.0, BIND: 1.001, VOLUME: 1.25}


def new_run(results_dir, baselines=None, workloads=(WORKLOAD,), flags=(), **plan):
    baselines = baselines or dict.fromkeys(COSTS, NATIVE)
    defaults = {"name": "test", "scale": "full", "indicative": False, "rounds": 10, "margin_pct": 2.0}
    defaults["workloads"] = [{"name": name, "suite": "disk", "headline": "write"} for name in workloads]
    defaults["series"] = [
        {"workload": workload, "stack": stack, "baseline": baseline, "machine": "local", "stage": "linux"}
        for workload in workloads
        for stack, baseline in baselines.items()
    ]
    return RunDirectory.create(results_dir, "test", {"plan": defaults | plan, "flags": list(flags)})


def metric(name, value, unit="B/s", better="higher"):
    return {"metric": name, "value": value, "unit": unit, "better": better}


def entry(stack, number, workload=WORKLOAD, **changes):
    """A trial whose throughput drifts by 1% a round, alike on every stack."""
    speed = 1e8 * (1 + number / 100) / COSTS.get(stack, 1.5)
    return {
        "id": f"{workload}-{stack}-{number}",
        "workload": workload,
        "stack": stack,
        "machine": "local",
        "stage": "linux",
        "round": number,
        "status": "ok",
        "started": "2026-01-01T00:00:00.000+00:00",
        "seconds": 1.0,
        "resumes": 0,
        "attempts": 1,
        "errors": [],
        "metrics": [metric("write", speed), metric("read", 3 * speed)],
        "flags": [],
        "observed": {},
        "raw": f"raw/{number}",
    } | changes


def failed(stack, number, cause="iozone exited with 1: No space left on device"):
    return entry(stack, number, status="failed", attempts=2, errors=[cause, cause], metrics=[])


def finish(run, *special, skip=()):
    """Journal the special entries, and a success for each other planned trial but the skipped (stack, round)."""
    plan = run.manifest()["plan"]
    taken = {(one["stack"], one["round"]) for one in special} | set(skip)
    for number in range(1, plan["rounds"] + 1):
        for series in reversed(plan["series"]):
            if (series["stack"], number) not in taken:
                run.journal.append(entry(series["stack"], number, series["workload"]))
    for one in special:
        run.journal.append(one)
    return run


def report_of(run):
    return build_report(*read_results(run))
