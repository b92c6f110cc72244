"""Real runs, in which containers sleep for as long as a file says."""

import json
from pathlib import Path

import pytest

# Only a container has this file, so only its trials can be made slower.
COMMAND = "if [ -e /.dockerenv ]; then sleep $(cat /work/pause); else sleep 0.2; fi"
EXPERIMENT = {
    "stacks": [{"target": "local", "runtime": ["native", "docker"], "storage": "bind"}],
    "workloads": [{"benchmark": "command", "name": "nap", "command": COMMAND, "uses_storage": True}],
    "rounds": 3,
    "monitor": False,
}


@pytest.fixture(scope="module")
def results(play, lab, host, tmp_path_factory):
    """Four equal runs, and then one with the monitor, in which the containers sleep three times as long."""
    directory = tmp_path_factory.mktemp("results")
    play("provision", EXPERIMENT).succeeds()
    pause = f"{lab['local']['layercost_data_dir']}/layercost-work/trials/pause"
    Path(pause).parent.mkdir(exist_ok=True)
    for seconds in (0.4, 0.4, 0.4, 0.4, 1.2):
        host.check_output("echo %s >%s", str(seconds), pause)
        play("benchmark", EXPERIMENT | {"monitor": seconds > 1}, layercost_results_dir=str(directory)).succeeds()
    return directory


def test_equal_runs_are_pooled_and_the_planted_change_is_found(play, results):
    playbook = play("trend", inventory=[], layercost_results_dir=str(results)).succeeds()
    trend = json.loads((results / "trend.json").read_text())
    assert [(pool["runs"], pool["verdict"]) for pool in trend["pools"]] == [(4, "worse"), (1, "inconclusive")]
    assert trend["pools"][0]["overhead_pct"] == pytest.approx(100, abs=20)
    (change,) = trend["changes"]
    assert (change["verdict"], change["growth_pct"]) == ("worse", pytest.approx(200, abs=40))
    assert "Monitor changed from no to yes." in playbook.output
    assert "<svg" in (results / "trend.html").read_text()


def test_a_copy_and_an_import_of_a_run_do_not_count_again(play, results):
    where = {"inventory": [], "layercost_results_dir": str(results)}
    play("report", layercost_baseline="local/docker/bind", **where).succeeds()
    play("report", layercost_samples=str(results / "latest/samples.csv"), **where).succeeds()
    playbook = play("trend", inventory=[], layercost_runs=f"{results}/*", trend_output_dir="out").succeeds()
    trend = json.loads((playbook.directory / "out/trend.json").read_text())
    assert (len(trend["runs"]), [one["cause"] for one in trend["left_out"]]) == (5, ["duplicate"] * 2)


def test_a_damaged_run_fails_the_playbook_unless_that_is_allowed(play, results, tmp_path):
    (tmp_path / "run.json").write_text("{")
    variables = {"inventory": [], "layercost_runs": [f"{results}/*", str(tmp_path)]}
    play("trend", **variables).fails_with(f"leaves out these damaged runs: {tmp_path}")
    play("trend", trend_allow_damaged=True, **variables).succeeds()
