"""The same error in a workload's first trials leaves the rest for a resume."""

import itertools
from collections import Counter

import pytest


def failing(errors_by_host):
    """Return a `tamper` that fails the trials on some hosts, each with the next of that host's errors."""

    def tamper(host, commands, reply):
        if "measure" in commands and host in errors_by_host and (error := next(errors_by_host[host])):
            reply.facts["measure.status"] = "1"
            reply.files["measure.err"] += f"{error}\n".encode()

    return tamper


def outcomes(lab):
    return Counter((entry["stack"], entry["status"]) for entry in lab.journal)


def left_flags(lab):
    return [flag["detail"] for flag in lab.run.manifest()["flags"] if flag["flag"] == "kept_failing"]


@pytest.fixture
def lab(make_lab):
    return make_lab({"target": ["lab1", "vm"]}, rounds=6)


def test_a_stack_is_left_after_two_trials_and_the_others_go_on(lab):
    lab.drive(failing({"vm": (f"cannot open /work/{number:x}f3a9: no room" for number in itertools.count(8))}))
    assert outcomes(lab) == {("lab1/native", "ok"): 6, ("vm/native", "failed"): 2}
    assert left_flags(lab) == ["'script' keeps failing on vm/native, so the rest of those trials is left for a resume."]
    assert lab.shown.count(left_flags(lab)[0]) == 1


def test_a_workload_is_left_after_one_round_if_every_stack_has_the_same_error(lab):
    lab.drive(failing(dict.fromkeys(["lab1", "vm"], itertools.repeat("no such option"))))
    assert outcomes(lab) == {("lab1/native", "failed"): 1, ("vm/native", "failed"): 1}
    assert "on every stack" in left_flags(lab)[0]


def test_a_resume_runs_them_all(lab):
    lab.drive(failing({"vm": itertools.repeat("no room")}))
    lab.resume()
    lab.drive()
    assert (outcomes(lab)["vm/native", "ok"], left_flags(lab)) == (6, [])


def test_a_later_loop_of_the_same_playbook_leaves_them_too(lab):
    lab.drive(failing({"vm": itertools.repeat("no room")}))
    before = len(lab.journal)
    lab.drive()
    assert len(lab.journal) == before


@pytest.mark.parametrize(
    "errors",
    [itertools.cycle(["no room", "timed out", "refused"]), itertools.chain([None], itertools.repeat("no room"))],
    ids=["other errors", "after a success"],
)
def test_nothing_else_is_left(lab, errors):
    lab.drive(failing({"vm": errors}))
    assert {entry["round"] for entry in lab.journal if entry["stack"] == "vm/native"} == set(range(1, 7))
    assert not left_flags(lab)


def test_a_stack_that_is_not_ready_costs_only_its_own_trials(lab):
    with lab.run.editing() as manifest:
        manifest["flags"].append({"flag": "stack_not_ready", "subject": "vm/native", "detail": "It cannot run."})
    lab.drive()
    assert outcomes(lab) == {("lab1/native", "ok"): 6}
    lab.resume()
    lab.drive()
    assert outcomes(lab)["vm/native", "ok"] == 6
