import pytest

SMALL = {"step_duration": 3, "interval": 1, "steps": 2, "warm_up": 0, "accounts": 20, "stocks": 10, "heap": "128m"}


def variables(**parameters):
    return {f"bench_rising_load_{name}": value for name, value in (SMALL | parameters).items()}


@pytest.mark.parametrize("stack", ["local/native/client", "local/docker/layer/nat/client"])
def test_a_light_load_rises_in_steps_and_is_answered_whole(alone, stack):
    timeline = alone().trial(stack)["timeline"]
    steps = [(1, 20, 20)] * 2 + [(2, 60, 60)] * 2 + [(3, 100, 100)] * 2
    assert [(one["step"], one["offered"], one["answered"]) for one in timeline["intervals"]] == steps
    assert (alone().value(stack, "throughput"), alone().value(stack, "lost")) == (60, 0)
    (first_answer,) = timeline["first_answers"]
    assert 0 <= first_answer < 2


def test_a_slow_server_loses_requests_and_does_not_slow_the_load(run_role, alone):
    stack = {"runtime": "docker", "limits": {"cpus": 0.2}, "client": "client"}
    run_role("bench_rising_load", layercost_stack=stack, **variables(rate=10, peak_rate=4000, timeout=1))
    (trial,) = alone().trials
    last = trial["timeline"]["intervals"][-1]
    assert last["offered"] == 4000
    assert last["answered"] < 2000
    assert last["latency_p95"] == 1
    # Many visits here get some of their ten answers, and none of those may count.
    assert [one["answered"] % 10 for one in trial["timeline"]["intervals"]] == [0] * 6
    assert 0.5 < last["latency_mean"] <= 1
    assert alone().value(trial["stack"], "failed_pct") == 0
    assert "not_warm" in alone().flags


def test_by_default_half_a_cpu_is_warm_before_the_load_begins(run_role, alone):
    stack = {"runtime": "docker", "limits": {"cpus": 0.5}, "client": "client"}
    settings = variables(rate=10, peak_rate=100)
    del settings["bench_rising_load_warm_up"]
    run_role("bench_rising_load", layercost_stack=stack, **settings)
    (trial,) = alone().trials
    # The first period of 10 s is always full of compiling.
    assert 20 < trial["phases"]["warm_up"] < 600
    assert "not_warm" not in alone().flags
