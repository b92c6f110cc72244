"""`make test-lab`, through the runner's command line."""

import re
import signal

import pytest


def rows(output):
    """Returns the result of each scenario in the table that the runner printed."""
    return dict(re.findall(r"^\| (\S+) +\| ([A-Za-z ]+?) +\| +\d+\.\d \|$", output, re.MULTILINE))


def test_it_goes_on_after_a_failure_and_keeps_each_log(checkout):
    checkout.add_scenario("broken", script="echo the cause >&2; exit 3")
    checkout.add_scenario("sound", script="echo all is well")
    checkout.add_scenario("elsewhere", 'group = "two"')

    status, output = checkout.run("lab", "one")

    assert (status, rows(output)) == (1, {"broken": "FAILED", "sound": "passed"})
    assert "the cause" in output
    assert (checkout.path / ".test-logs/lab/broken.log").read_text() == "the cause\n"
    assert (checkout.path / ".test-logs/lab/sound.log").read_text() == "all is well\n"


def test_a_second_run_repeats_only_what_failed(checkout):
    checkout.add_scenario("flaky", script="[ -e ../mended ]")
    checkout.add_scenario("sound")
    checkout.run("lab")
    assert checkout.take_calls() == ["flaky", "sound"]
    checkout.path.with_name("mended").touch()
    checkout.write("plugins/__pycache__/ignored.pyc", "")

    status, output = checkout.run("lab")

    assert (status, rows(output)) == (0, {"flaky": "passed", "sound": "passed earlier"})
    assert checkout.take_calls() == ["--clean-up-first flaky"]


@pytest.mark.parametrize("cause", ["content", "name", "mode", "again"])
def test_a_scenario_that_passed_is_repeated_for_other_code_or_on_request(checkout, cause):
    checkout.add_scenario("sound")
    source = checkout.write("plugins/engine.py", "old")
    checkout.run("lab")
    options = []
    if cause == "content":
        source.write_text("new")
    elif cause == "name":
        source.rename(source.with_name("motor.py"))
    elif cause == "mode":
        source.chmod(0o755)
    else:
        options = ["--again"]

    assert rows(checkout.run("lab", *options)[1]) == {"sound": "passed"}
    assert checkout.take_calls() == ["sound", "sound"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_resumes_after_an_interruption(checkout, number):
    # The first time, the scenario signals the runner, and then lasts for as long as the runner does.
    interrupt = f"touch ../once; kill -{number.value} $PPID; while kill -0 $PPID; do sleep 0.1; done"
    checkout.add_scenario("first")
    checkout.add_scenario("second", script=f"[ -e ../once ] || {{ {interrupt}; }}")
    checkout.add_scenario("third")

    status, output = checkout.run("lab")

    assert status != 0
    assert checkout.take_calls() == ["first", "second"]
    if number != signal.SIGKILL:
        assert rows(output) == {"first": "passed", "second": "INTERRUPTED", "third": "NOT RUN"}
    assert checkout.run("lab")[0] == 0
    assert checkout.take_calls() == ["--clean-up-first second", "third"]


def test_a_damaged_record_is_no_pass(checkout):
    checkout.add_scenario("sound")
    checkout.write(".test-logs/lab/sound.json", '{"outcome": "pass')
    assert rows(checkout.run("lab")[1]) == {"sound": "passed"}
    assert checkout.take_calls() == ["--clean-up-first sound"]


def test_a_scenario_fails_if_a_role_that_it_claims_to_converge_did_not_run(checkout):
    settings = 'group = "one"\nalso_converges = ["host_kvm"]'
    checkout.add_scenario("honest", settings, "echo 'TASK [layercost.lab.host_kvm : Look]'")
    checkout.add_scenario("wrong", settings, "echo 'TASK [layercost.lab.host_kvm_other : Look]'")
    output = checkout.run("lab")[1]
    assert rows(output) == {"honest": "passed", "wrong": "FAILED"}
    assert "host_kvm in also_converges, but no such task ran" in output


def test_an_unknown_group_runs_nothing_and_the_groups_are_named(checkout):
    checkout.add_scenario("sound")
    assert checkout.run("lab", "one", "won") == (1, "There is no group won. The groups are one.\n")
    assert checkout.take_calls() == []
    assert checkout.run("groups") == (0, "one: sound\n")
