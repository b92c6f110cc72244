import shutil
from pathlib import Path

import pytest

FILES = Path(__file__).parents[1] / "files"
STORAGES = ["layer", "volume", "bind", "data_container", "tmpfs"]
STACKS = ["local/native/client", *(f"local/docker/{storage}/nat/client" for storage in STORAGES)]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The variables for a user's application, each of whose pages takes 50 ms."""
    archive = Path(shutil.make_archive(tmp_path_factory.mktemp("war") / "shop", "zip", FILES / "shop"))
    parameters = {
        "war": str(archive.rename(archive.with_suffix(".war"))),
        "database_script": str(FILES / "shop.sql"),
        "javax": True,
        "test_plan": str(FILES / "plan"),
        "threads": 2,
        "warm_up": 1,
        "duration": 2,
        "heap": "128m",
    }
    return {f"bench_app_{name}": value for name, value in parameters.items()}


@pytest.mark.parametrize("stack", STACKS)
def test_traders_who_compete_for_ten_stocks_never_fail(alone, stack):
    assert alone().value(stack, "failed_pct") == 0
    assert 0.1 < alone().value(stack, "throughput") * alone().value(stack, "latency_mean") <= 4


@pytest.mark.parametrize("stack", STACKS)
def test_intervals_count_the_requests_that_ended_in_them(alone, stack):
    rows = [line.split(",") for line in alone().raw(alone().trial(stack), "measure.out").splitlines()[1:]]
    begin = min(int(row[0]) for row in rows)
    ended = sum(int(row[0]) + int(row[1]) <= begin + 2000 for row in rows)
    assert alone().value(stack, "interval_01_throughput") + alone().value(stack, "interval_02_throughput") == ended


def test_a_users_application_and_plan(run_role, alone, shop):
    run_role(
        "bench_app", layercost_stack={"runtime": ["native", "docker"], "storage": "bind", "network": "host"}, **shop
    )
    assert len(alone().trials) == 2
    for stack in (trial["stack"] for trial in alone().trials):
        assert alone().value(stack, "failed_pct") == 0
        # The plan's script sampler takes no time, and its transaction would count each page twice.
        assert alone().value(stack, "latency_min") >= 0.05
        assert 0 < alone().value(stack, "throughput") <= 2 / 0.06


def test_error_pages_fail_the_trial(run_role, shop):
    run_role("bench_app", bench_app_properties="SUFFIX=0", fails_with="HTTP 404", **shop)


def test_a_plan_that_ends_early_fails_the_trial(run_role, shop):
    run_role("bench_app", bench_app_properties="LOOPS=1", fails_with="did not keep 2 threads", **shop)


def test_a_failed_deployment_shows_tomcats_log(run_role, alone, shop):
    run_role("bench_app", fails_with="The application failed to deploy", **shop | {"bench_app_javax": False})
    assert "javax.servlet.ServletRequest cannot be resolved" in alone().trials[-1]["errors"][0]
