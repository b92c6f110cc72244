"""`make test`: runs `make check` and the quick suites, two at a time."""

from __future__ import annotations

import threading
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
        if suite.needs_quiet_machine:
            schedule.afterwards.append(job)
        elif suite.uses_shared_lab and not only_quick_tests:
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
    shared_lab = threading.Lock()

    def run_when_lab_is_free(job: Job) -> Result:
        if not job.uses_shared_lab:
            return runner.run(job)
        with shared_lab:
            return runner.run(job)

    with ThreadPoolExecutor(CORES) as pool:
        results = list(pool.map(run_when_lab_is_free, schedule.side_by_side))
    return results + [runner.run(job) for job in schedule.afterwards]
