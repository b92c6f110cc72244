import pytest

STACKS = ["local/native", "local/docker"]


@pytest.mark.parametrize("stack", STACKS)
def test_size_reaches_the_program(alone, stack):
    assert alone().value(stack, "array_size") == 64 << 20


@pytest.mark.parametrize("stack", STACKS)
@pytest.mark.parametrize("kernel", ["copy", "scale", "add", "triad"])
def test_each_kernel_has_a_bandwidth_in_bytes_a_second(alone, stack, kernel):
    assert 1e8 < alone().value(stack, kernel) < 1e12


def test_arrays_larger_than_the_memory_are_refused_before_the_trial(run_role):
    run_role("bench_stream", bench_stream_size="8t", fails_with="A trial needs 24576.0 GiB of memory")


def test_container_killed_for_memory_is_a_failure(run_role, alone):
    stack = {"runtime": "docker", "limits": {"memory": "32m"}}
    run_role("bench_stream", bench_stream_size="64m", layercost_stack=stack, fails_with="exit status 137")
    assert [trial["metrics"] for trial in alone().trials] == [[]]


def test_by_default_the_arrays_are_beyond_this_computers_cache_and_every_cpu_works(run_role, alone):
    run_role("bench_stream", bench_stream_repeats=2)
    environment = alone().manifest["environments"]["local"]
    assert alone().value("local/native", "array_size") == max(4 * environment["last_level_cache"], 64 << 20)
    assert alone().value("local/native", "threads") == environment["cpus"]


def test_under_a_quota_every_stack_has_as_many_threads_as_that_allows(run_role, alone):
    stack = {"runtime": ["native", "docker"], "limits": {"cpus": 1}}
    run_role("bench_stream", bench_stream_size="16m", layercost_stack=stack)
    assert [alone().value(trial["stack"], "threads") for trial in alone().trials] == [1, 1]
