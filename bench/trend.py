"""What the trend of many runs costs."""

from __future__ import annotations

import json
import random
from datetime import UTC, datetime, timedelta
from pathlib import Path

from .lab import Lab

COUNTS = (10, 100, 300)
TARGET_COUNT, MOST_SECONDS, MOST_MEGABYTES = 100, 30, 500
# So many runs have the same kernel.
RUNS_PER_KERNEL = 25


def main(lab: Lab) -> None:
    lab.play("site", report_pages=False)
    measure(lab, lab.latest)


def measure(lab: Lab, original: Path) -> None:
    """Print the cost of trends of runs that are made from one real run of `quick`."""
    size = (original / "trials.jsonl").stat().st_size / 1e6
    print(f"Each run is made from one of quick, whose journal has {size:.2f} MB.")
    print(f"{'runs':>6}{'seconds':>10}{'MB':>8}{'page, MB':>11}   by the whole playbook, with all its processes")
    for count in COUNTS:
        directory = lab.scratch / f"nights-{count}"
        write_nightly_runs(original, directory, count)
        usage = lab.usage("trend", layercost_runs=f"{directory}/*", trend_output_dir=str(directory))
        found = len(json.loads((directory / "trend.json").read_text())["runs"])
        if found != count:
            raise SystemExit(f"The trend has {found} runs, and not {count}.")
        line = f"{count:6}{usage.seconds:10.1f}{usage.peak_megabytes:8.0f}"
        line += f"{(directory / 'trend.html').stat().st_size / 1e6:11.2f}"
        if count == TARGET_COUNT:
            is_met = usage.seconds < MOST_SECONDS and usage.peak_megabytes < MOST_MEGABYTES
            line += f"   {'meets' if is_met else 'MISSES'} the target of {MOST_SECONDS} s and {MOST_MEGABYTES} MB"
        print(line, flush=True)


def write_nightly_runs(original: Path, directory: Path, count: int) -> None:
    """Write copies of a run, one for each night, with a little noise of their own and now and then a new kernel."""
    generator = random.Random(1)
    for night in range(count):
        created = datetime(2026, 1, 1, 2, tzinfo=UTC) + timedelta(days=night)
        manifest = json.loads((original / "run.json").read_text())
        manifest |= {"id": f"{created:%Y%m%d-%H%M%S}-quick", "created": created.isoformat()}
        for environment in manifest["environments"].values():
            environment["kernel"] = f"6.{night // RUNS_PER_KERNEL}.0"
        factors = {(one["workload"], one["stack"]): generator.gauss(1, 0.005) for one in manifest["plan"]["series"]}
        entries = [json.loads(line) for line in (original / "trials.jsonl").read_text().splitlines()]
        for entry in entries:
            for metric in entry["metrics"]:
                if metric["better"] != "none":
                    metric["value"] *= factors[entry["workload"], entry["stack"]]
        run = directory / manifest["id"]
        run.mkdir(parents=True)
        (run / "run.json").write_text(json.dumps(manifest, indent=2))
        (run / "trials.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
