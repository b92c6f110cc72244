"""Whether capturing a benchmark's output costs the same natively and in Docker."""

from __future__ import annotations

import json

from .lab import Lab

SMALL = "dd if=/dev/zero bs=16 count=300000 status=none"
EXPERIMENT = {
    "stacks": [{"target": "local", "runtime": ["native", "docker"]}],
    "workloads": [
        {"benchmark": "command", "name": "30 MB", "command": "head -c 30M /dev/zero"},
        {"benchmark": "command", "name": "300,000 small blocks", "command": SMALL},
        # What the same calls cost with no capture.
        {"benchmark": "command", "name": "those to /dev/null", "command": f"{SMALL} >/dev/null"},
    ],
    "rounds": 40,
    "monitor": False,
}


def main(lab: Lab) -> None:
    lab.play("site", layercost_experiment=EXPERIMENT, report_pages=False)
    for row in json.loads((lab.latest / "report.json").read_text())["overheads"]:
        if row["verdict"] != "baseline":
            interval = f"{row['ci_low_pct']:+.1f}% to {row['ci_high_pct']:+.1f}%"
            print(f"Printing {row['workload']}: Docker's overhead is {row['overhead_pct']:+.1f}% ({interval}).")
