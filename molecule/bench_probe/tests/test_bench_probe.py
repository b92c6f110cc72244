import pytest

TESTS = ["syscall", "context_switch", "page_fault", "random_access", "fork_exec", "file_create", "copy_up"]
TESTS += ["direct_read", "fsync", "tcp_rr", "tcp_stream", "tcp_connect"]


def test_only_the_layer_copies_files_up(alone):
    cpu_time = {
        stack: alone().value(f"local/{stack}", "cpu_time") for stack in ("native", "docker/layer", "docker/volume")
    }
    assert cpu_time["docker/layer"] > 1.5 * max(cpu_time["native"], cpu_time["docker/volume"])


@pytest.mark.parametrize("turns", [True, False])
def test_every_test_runs_natively_and_in_docker(play, turns):
    stacks = [{"target": "local", "runtime": ["native", "docker"], "client": "client"}]
    workload = {"benchmark": "probe", "test": TESTS, "size": "16m", "duration": 0.05}
    run = play("site", {"stacks": stacks, "workloads": [workload], "rounds": 1, "turns": turns}).succeeds().run
    assert [trial["took_turns"] for trial in run.trials] == [turns] * 24
    for trial in run.trials:
        metrics = {metric["metric"]: metric["value"] for metric in trial["metrics"]}
        assert 1e-9 < metrics["wall_time"] < 1 and 1e-9 < metrics["cpu_time"] < 1
