import pytest


@pytest.mark.parametrize("stack", ["local/native", "local/docker", "local/docker/instances=2"])
def test_the_monitor_measures_the_time_after_settling(alone, stack):
    run = alone()
    assert run.trial(stack)["phases"] == pytest.approx({"warm_up": 1, "measure": 2}, abs=0.5)
    cpus = run.manifest["environments"]["local"]["cpus"]
    expected = run.value(stack, "host_cpu_mean") / 100 * cpus * run.trial(stack)["phases"]["measure"]
    assert run.value(stack, "host_cpu_time") == pytest.approx(expected, rel=0.1)


def test_doing_nothing_is_equal_work_for_any_number_of_instances(alone):
    row = alone().overhead("local/docker/instances=2", "host_memory_peak")
    assert (row["baseline"], row["better"]) == ("local/native", "lower")


def test_it_is_refused_without_the_monitor(play):
    experiment = {"stacks": [{"target": "local", "runtime": "native"}], "workloads": [{"benchmark": "idle"}]}
    play("plan", experiment | {"monitor": False}).fails_with("'idle' has no metrics but the monitor's")
