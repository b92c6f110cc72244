"""What goes wrong in a trial is a recorded failure, never a number."""

import pytest

pytestmark = pytest.mark.quick

RUNTIMES = ["native", "docker"]
RESULT = '[{"metric": "value", "value": 1, "unit": "count", "better": "higher"}]'
# What each workload does, and the cause that the journal must give.
FAULTS = {
    "crash": ({"measure": f"echo '{RESULT}'; echo no such device >&2; exit 3"}, "exit status 3: no such device"),
    "hang": ({"measure": "setsid sleep 600 & sleep 600"}, "cut off at its time limit of 3 s"),
    "nothing": ({"silent": True}, "it is empty"),
    "truncated": ({"measure": f"echo '{RESULT[:40]}'", "silent": True}, "Cannot use this json output"),
    "no headline": ({"measure": f"echo '{RESULT.replace('value', 'other', 1)}'", "silent": True}, "headline"),
    "server fails": (
        {"start": "echo port taken >&2; exit 1", "ready": "false"},
        "The server ended with exit status 1: port taken",
    ),
    "server hangs": (
        {"start": "echo loading; exec sleep 600", "ready": "false"},
        "The server did not come up. loading",
    ),
    "server dies": ({"start": "sleep 0.5", "measure": "sleep 1.5"}, "The server ended with exit status 0"),
}
HEALTHY = {"measure": "setsid sleep 600 & value=7"}


class TestFaults:
    @pytest.fixture(scope="class")
    def playbook(self, play):
        workloads = [{"benchmark": "script", **parameters} for parameters, __ in [*FAULTS.values(), (HEALTHY, "")]]
        stacks = [{"target": "local", "runtime": RUNTIMES, "client": "client"}]
        experiment = {"stacks": stacks, "workloads": workloads, "rounds": 1, "retries": 0, "time_limit": 3}
        return play("benchmark", experiment).fails_with("Of 18 trials, 16 failed and 0 did not run")

    @pytest.mark.parametrize("fault", FAULTS)
    def test_fault_is_recorded_with_its_cause(self, playbook, fault):
        workload = playbook.run.manifest["plan"]["workloads"][list(FAULTS).index(fault)]["name"]
        trials = [trial for trial in playbook.run.trials if trial["workload"] == workload]
        assert [(trial["status"], trial["metrics"]) for trial in trials] == [("failed", [])] * 2
        assert all(FAULTS[fault][1] in trial["errors"][0] for trial in trials), trials
        assert sum(failure["workload"] == workload for failure in playbook.run.report["failures"]) == 2

    def test_other_trials_go_on(self, playbook):
        assert [row["mean"] for row in playbook.run.report["overheads"]] == [7, 7]

    def test_output_of_a_failure_is_kept(self, playbook):
        assert playbook.run.raw(playbook.run.trials[0], "measure.out") == RESULT + "\n"

    def test_nothing_stays(self, playbook, leftovers):
        assert not leftovers()


def test_retry_is_bounded_and_flagged(play):
    flaky = {"benchmark": "script", "measure": "[ -e ../tried ] || { touch ../tried; exit 1; }; rm ../tried"}
    hopeless = {"benchmark": "script", "measure": "false"}
    experiment = {
        "stacks": [{"target": "local", "runtime": "native"}],
        "workloads": [flaky, hopeless],
        "rounds": 1,
        "retries": 2,
    }
    run = play("benchmark", experiment).fails_with("1 failed").run
    assert [(trial["status"], trial["attempts"]) for trial in run.trials] == [("ok", 2), ("failed", 3)]
    assert sorted(path.name for path in (run.path / run.trials[1]["raw"]).iterdir()) == ["1", "2", "3"]
    assert "retried" in run.flags


def test_stack_that_is_not_the_planned_one_fails(play, tmp_path):
    stacks = [
        {"target": "local", "runtime": "docker", "engine_args": ["--tmpfs /work", f"--volume {tmp_path}:/work"]},
        {"target": "local", "runtime": "docker", "engine_args": "--runtime no-such-runtime"},
        {"target": "local", "runtime": "docker", "engine_args": "--runtime runc --env A=$(b)"},
    ]
    experiment = {
        "stacks": stacks,
        "workloads": [{"benchmark": "script", "measure": 'echo "${A-}" >&2'}],
        "rounds": 1,
        "retries": 0,
    }
    run = play("benchmark", experiment).fails_with("2 failed and 1 did not run").run
    causes = " ".join(error for trial in run.trials for error in trial["errors"])
    assert "its storage should be layer, and is tmpfs" in causes
    assert "its storage should be layer, and is an unknown" in causes
    assert "has no runtime no-such-runtime" in run.flags["stack_not_ready"]
    assert [run.raw(trial, "measure.err").split()[-1] for trial in run.trials if trial["status"] == "ok"] == ["$(b)"]


def test_host_that_was_not_provisioned_is_named(play, tmp_path):
    experiment = {
        "stacks": [{"target": "local", "runtime": "native"}],
        "workloads": [{"benchmark": "script"}],
        "rounds": 2,
    }
    playbook = play("benchmark", experiment, layercost_state_dir=str(tmp_path)).fails_with("2 did not run")
    assert "Run the playbook provision" in playbook.run.flags["host_not_ready"]


def test_bind_mount_on_another_filesystem_is_flagged(play, host, tmp_path):
    host.check_output("mount -t tmpfs lctest %s", str(tmp_path))
    try:
        stacks = [{"target": "local", "runtime": ["native", "docker"], "storage": "volume"}]
        experiment = {"stacks": stacks, "workloads": [{"benchmark": "script", "disk": True}], "rounds": 1}
        run = play("benchmark", experiment, layercost_data_dir=str(tmp_path)).succeeds().run
    finally:
        host.check_output("umount --lazy %s", str(tmp_path))
    assert "lctest (tmpfs)" in run.flags["other_filesystem"]


def test_wrong_experiment_changes_no_host(play, tmp_path):
    experiment = {
        "stacks": [{"target": "local", "runtime": "docker", "storage": "bnd"}],
        "workloads": [{"benchmark": "iozone"}],
    }
    playbook = play("site", experiment, layercost_state_dir=str(tmp_path)).fails_with("Did you mean 'bind'?")
    assert not list(tmp_path.iterdir())
    assert [path.name for path in (playbook.directory / "results").iterdir()] == ["preflight.json"]
