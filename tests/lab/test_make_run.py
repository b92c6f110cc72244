"""What a newcomer does first: `make run` or `make run-vm` in a fresh copy, with nothing cached."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize(("goal", "least_trials", "least_rounds"), [("run", 360, 10), ("run-vm", 90, 3)])
def test_it_measures_and_make_teardown_leaves_nothing(tmp_path, goal, least_trials, least_rounds):
    copy = tmp_path / "a copy"
    subprocess.run(["git", "clone", "--quiet", CHECKOUT, copy], check=True)
    paths = [path for path in os.environ["PATH"].split(":") if not path.startswith(str(CHECKOUT))]
    environment = os.environ | {"PATH": ":".join(paths), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def make(target):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
        result = subprocess.run(["make", target], cwd=copy, env=environment, check=False, **options)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    try:
        printed = make(goal)
    finally:
        make("teardown")

    assert printed.index("As root, it will") < printed.index("Installing")
    latest = copy / "results/latest"
    files = {"run.json", "trials.jsonl", "raw", "samples.csv", "report.json", "report.csv"}
    assert {path.name for path in latest.iterdir()} >= files
    report = json.loads((latest / "report.json").read_text())
    trials = report["trials"]["planned"]
    assert trials >= least_trials and f"{trials} of {trials} trials succeeded" in printed
    assert report["indicative"] == (goal == "run-vm") and report["in_turns"]
    # The monitor has no reading of a trial that is shorter than its interval, so its metrics may have fewer samples.
    of_benchmarks = [row for row in report["overheads"] if not row["metric"].startswith(("host_", "client_"))]
    assert min(row["n"] for row in of_benchmarks) >= least_rounds
    environments = json.loads((latest / "run.json").read_text())["environments"]
    is_emulated = goal == "run-vm" and environments["vm"]["platform"] == "qemu"
    assert ("emulated (vm)" in printed) == is_emulated
    assert not [*Path("/run/netns").glob("layercost-*"), *Path("/var/lib/layercost").glob("layercost-*")]
