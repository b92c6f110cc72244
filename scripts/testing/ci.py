"""`make test`: runs `make check` and the quick suites, two at a time."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from .jobs import Job, Result, Runner, job_for
from .suites import CI_GROUP, Suite

CORES = 2
# Every program that the unit tests use is installed here, so none of them may skip for want of one.
CHECK = Job("make check", ("make", "--no-print-directory", "check", "PYTEST_OPTIONS=--require-programs"))


@dataclass
class Schedule:
    """The jobs of `make test`, in the order in which they start."""

    side_by_side: list[Job] = field(default_factory=list)
    # These run when all others have ended, one at a time.
    afterwards: list[Job] = field(default_factory=list)


def make_schedule(suites: list[Suite]) -> Schedule:
    """Returns the jobs for the suites that `make test` runs."""
    schedule = Schedule()
    on_shared_lab = []
    for suite in suites:
        if not suite.runs_in_ci:
            continue
        only_quick_tests = suite.group != CI_GROUP
        job = job_for([suite], only_quick_tests)
        # A machine has one shared lab, so of the jobs that run side by side only one may use it.
        if suite.needs_quiet_machine or (suite.uses_shared_lab and only_quick_tests):
            schedule.afterwards.append(job)
        elif suite.uses_shared_lab:
            on_shared_lab.append(suite)
        else:
            schedule.side_by_side.append(job)
    # These two are long. Starting them first lets both cores finish at about the same time.
    if on_shared_lab:
        schedule.side_by_side.insert(0, job_for(on_shared_lab))
    schedule.side_by_side.insert(0, CHECK)
    return schedule


def run_schedule(schedule: Schedule, runner: Runner) -> list[Result]:
    """Runs every job, whether or not another has failed."""
    with ThreadPoolExecutor(CORES) as pool:
        results = list(pool.map(runner.run, schedule.side_by_side))
    return results + [runner.run(job) for job in schedule.afterwards]
