"""Which jobs `make test` runs, and when."""

from ansible_collections.layercost.lab.scripts.testing.ci import CHECK, Schedule, make_schedule, run_schedule
from ansible_collections.layercost.lab.scripts.testing.jobs import FAILED, PASSED, TIMED_OUT, Job, Runner
from ansible_collections.layercost.lab.scripts.testing.suites import Suite

QUICK = ("env", "PYTEST_ADDOPTS=-m quick", "scripts/molecule.sh")


def shell(name, script):
    return Job(name, ("sh", "-c", script))


def test_the_long_jobs_start_first_the_quiet_ones_last_and_slow_suites_have_none():
    schedule = make_schedule(
        [
            Suite("tests/sanity/test_sanity.py", "ci", is_scenario=False),
            Suite("shared_1", "ci", uses_shared_lab=True),
            Suite("shared_2", "ci", uses_shared_lab=True),
            Suite("shared_in_part", "other", uses_shared_lab=True, has_quick_tests=True),
            Suite("own_in_part", "other", has_quick_tests=True),
            Suite("quiet", "ci", needs_quiet_machine=True),
            Suite("slow", "other"),
        ]
    )
    assert [job.command for job in schedule.side_by_side] == [
        CHECK.command,
        ("scripts/molecule.sh", "shared_1", "shared_2"),
        ("pytest", "tests/sanity/test_sanity.py"),
        (*QUICK, "shared_in_part"),
        (*QUICK, "own_in_part"),
    ]
    assert [job.uses_shared_lab for job in schedule.side_by_side] == [False, True, False, True, False]
    assert [job.command for job in schedule.afterwards] == [("scripts/molecule.sh", "quiet")]


def test_the_shared_lab_has_one_job_at_a_time(tmp_path):
    command = ("sh", "-c", "mkdir in-use && sleep 0.5 && rmdir in-use")
    jobs = [Job(name, command, uses_shared_lab=True) for name in ("one", "two")]
    results = run_schedule(Schedule(jobs), Runner(tmp_path, tmp_path / "logs", limit_minutes=2))
    assert [result.outcome for result in results] == [PASSED, PASSED]


def test_two_jobs_run_at_once_and_the_last_runs_after_them_even_if_one_failed(tmp_path):
    # Neither of these can end before the other has started.
    one = shell("one", "touch one; until [ -e two ]; do sleep 0.05; done; touch one-ended; false")
    two = shell("two", "touch two; until [ -e one ]; do sleep 0.05; done; touch two-ended")
    last = shell("last", "ls one-ended two-ended")
    results = run_schedule(Schedule([one, two], [last]), Runner(tmp_path, tmp_path / "logs", limit_minutes=2))
    assert [(result.name, result.outcome) for result in results] == [("one", FAILED), ("two", PASSED), ("last", PASSED)]


def test_a_job_that_hangs_is_ended(tmp_path):
    runner = Runner(tmp_path, tmp_path / "logs", limit_minutes=0)
    assert runner.run(Job("hangs", ("sleep", "600"))).outcome == TIMED_OUT
