import pytest

STACKS = ["local/native", "local/docker"]


@pytest.mark.parametrize("stack", STACKS)
def test_parameters_reach_the_program(alone, stack):
    assert (alone().value(stack, "order"), alone().value(stack, "threads")) == (700, 2)


@pytest.mark.parametrize("stack", STACKS)
def test_rate_is_the_operation_count_over_the_time(alone, stack):
    operations = 2 / 3 * 700**3 + 3 / 2 * 700**2
    assert alone().value(stack, "rate") == pytest.approx(operations / alone().value(stack, "time"), rel=0.01)


def test_both_runtimes_run_the_same_binaries(alone):
    assert 0 < alone().value("local/native", "residual") == alone().value("local/docker", "residual") < 16


def test_more_threads_make_it_a_multicore_workload(alone):
    assert alone().manifest["plan"]["workloads"][0]["suite"] == "multicore"


def test_wrong_parameter_is_refused(run_role):
    run_role("bench_linpack", bench_linpack_size=1, fails_with="bench_linpack_size: 1 is too small")
