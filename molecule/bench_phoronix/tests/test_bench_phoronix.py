"""With PHORONIX_TEST_SUITE naming a checkout these run the real one, and otherwise stand_in/."""

import math
import os
from pathlib import Path

import pytest

SCENARIO = Path(__file__).parents[1]
REAL = os.environ.get("PHORONIX_TEST_SUITE")
# From linux/magic.h.
OVERLAY, TMPFS = 0x794C7630, 0x01021994

real_only = pytest.mark.skipif(not REAL, reason="PHORONIX_TEST_SUITE names no checkout")


@pytest.fixture
def phoronix(run_role):
    def run(test, *, fails_with=None, **parameters):
        given = {"source": REAL or str(SCENARIO / "stand_in"), "profiles": str(SCENARIO / "profiles")}
        given |= {"test": test, "runs": 1, "disk": "100m"} | parameters
        variables = {f"bench_phoronix_{name}": value for name, value in given.items()}
        return run_role("bench_phoronix", fails_with=fails_with, **variables)

    return run


def test_the_path_that_a_test_was_built_in_leads_to_the_storage_under_test(alone, host, lab):
    """The probe prints the type of that path's filesystem. It does not compile with AVX from -march=native."""
    disk = int(host.check_output("stat -f -c %%t %s", lab["local"]["layercost_data_dir"]), 16)
    assert alone().value("local/native", "result") == disk
    assert alone().value("local/docker/bind", "result") == disk
    assert alone().value("local/docker/layer", "result") == OVERLAY
    assert alone().value("local/docker/tmpfs", "result") == TMPFS


@real_only
def test_every_stack_has_the_network_off(alone):
    for trial in alone().trials:
        assert "Network Communication Is Disabled" in alone().raw(trial, "measure.err")


def test_no_source_is_refused_by_the_plan(phoronix):
    phoronix("pts/sqlite", source="", fails_with="set source to the directory of your own")


def test_another_directory_as_source(phoronix):
    phoronix("pts/sqlite", source=str(SCENARIO / "profiles"), fails_with="source is not the directory of the Phoronix")


@real_only
def test_a_suite(phoronix, alone):
    phoronix("local/pair", results=2)
    probe = alone().value("local/native", "Probe (Points)")
    assert alone().value("local/native", "Steps: Count: 8 (ms)") == 0.00825
    assert alone().value("local/native", "geometric_mean") == pytest.approx(math.sqrt(probe / 0.00825))


@real_only
def test_a_choice_is_a_name_and_never_a_position(phoronix, alone):
    phoronix("local/steps-1.0.0", options="steps.count=1")
    assert alone().value("local/native", "result") == 0.00125


@real_only
def test_the_time_of_a_test_leaves_out_the_probing_of_the_hardware(phoronix, alone):
    phoronix("local/nap-1.0.0")
    assert 2.5 <= alone().value("local/native", "result") < 2.8


@real_only
@pytest.mark.parametrize(
    ("test", "parameters", "cause"),
    [
        ("local/steps-1.0.0", {"options": "steps.count=3"}, "only: 1, 2, 8"),
        ("local/steps-1.0.0", {}, "there will be at least 3 results"),
        ("local/crash-1.0.0", {"runs": 2}, "failed: The test quit with a non-zero exit status"),
        ("local/broken-1.0.0", {}, "local/broken-1.0.0 did not install"),
        ("local/gap", {}, "local/absent-1.0.0"),
    ],
)
def test_what_pts_would_let_pass_fails(phoronix, test, parameters, cause):
    phoronix(test, fails_with=cause, **parameters)
