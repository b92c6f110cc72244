"""Runs a command with its output in a log file, and says how it went. Such a command is a job."""

from __future__ import annotations

import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .suites import Suite

PASSED = "passed"
FAILED = "FAILED"
TIMED_OUT = "TIMED OUT"
INTERRUPTED = "INTERRUPTED"
NOT_RUN = "NOT RUN"
# How long a job gets to end by itself after it was asked to.
GRACE_SECONDS = 20


@dataclass(frozen=True)
class Job:
    """A command that is one row of the table of results."""

    name: str
    command: tuple[str, ...]
    # The job fails unless its output shows a task of each of these roles.
    expected_roles: tuple[str, ...] = ()
    # A machine has one shared lab, so two such jobs cannot run at once.
    uses_shared_lab: bool = False


@dataclass(frozen=True)
class Result:
    """How a job ended."""

    name: str
    outcome: str
    minutes: float = 0.0
    # Whether an earlier run of the same code gave this result.
    is_earlier: bool = False


def job_for(suites: Sequence[Suite], only_quick_tests: bool = False) -> Job:
    """Returns the job that runs one file of tests, or any number of scenarios on one lab."""
    names = [suite.name for suite in suites]
    command = ["scripts/molecule.sh" if suites[0].is_scenario else "pytest", *names]
    name = " ".join(names) if len(names) == 1 else f"{len(names)} scenarios on the shared lab"
    if only_quick_tests:
        command = ["env", "PYTEST_ADDOPTS=-m quick", *command]
        name += " (quick tests)"
    roles = tuple(role for suite in suites for role in suite.also_converges)
    return Job(name, tuple(command), roles, uses_shared_lab=any(suite.uses_shared_lab for suite in suites))


def roles_missing_from(output: str, roles: Sequence[str]) -> list[str]:
    """Returns those roles of which Ansible's output shows no task."""
    return [role for role in roles if f"TASK [layercost.lab.{role} : " not in output]


class Runner:
    """Runs jobs in the checkout. Several threads may use it at once."""

    def __init__(self, checkout: Path, log_dir: Path, limit_minutes: float) -> None:
        self.checkout = checkout
        self.log_dir = log_dir
        self._limit_seconds = limit_minutes * 60
        # Setting this ends the jobs that run, and no other starts.
        self.stop = threading.Event()
        log_dir.mkdir(parents=True, exist_ok=True)

    def log_of(self, name: str) -> Path:
        """Returns the path of the log of the job with that name."""
        return self.log_dir / (re.sub(r"\W+", "-", name.removesuffix(".py")).strip("-") + ".log")

    def run(self, job: Job) -> Result:
        """Runs a job to its end, and prints a line before and after it."""
        if self.stop.is_set():
            return Result(job.name, NOT_RUN)
        log = self.log_of(job.name)
        print(f"{job.name}: started, with its output in {log}", flush=True)
        started = time.monotonic()
        with log.open("w") as stream:
            # In a session of its own, so that one signal reaches the job with its children.
            process = subprocess.Popen(
                job.command,
                cwd=self.checkout,
                # Molecule would write the codes of colours into the log.
                env=os.environ | {"PY_COLORS": "0"},
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
                start_new_session=True,
            )
            outcome = self._wait_for(process, started + self._limit_seconds)
        missing = roles_missing_from(log.read_text(errors="replace"), job.expected_roles)
        if outcome == PASSED and missing:
            outcome = FAILED
            with log.open("a") as stream:
                print(f"suite.toml has {', '.join(missing)} in also_converges, but no such task ran.", file=stream)
        result = Result(job.name, outcome, (time.monotonic() - started) / 60)
        print(f"{job.name}: {outcome} after {result.minutes:.1f} minutes", flush=True)
        return result

    def _wait_for(self, process: subprocess.Popen[bytes], deadline: float) -> str:
        """Returns the outcome of a process. It ends one that is past the deadline or no longer wanted."""
        while process.poll() is None:
            if self.stop.wait(0.1):
                _end(process)
                return INTERRUPTED
            if time.monotonic() > deadline:
                _end(process)
                return TIMED_OUT
        return PASSED if process.returncode == 0 else FAILED


def _end(process: subprocess.Popen[bytes]) -> None:
    """Interrupts a job as Ctrl-C would, so that pytest can clean up, and then kills what is left of it."""
    with suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(process.pid, signal.SIGINT)
        process.wait(GRACE_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def table(results: Sequence[Result]) -> str:
    """Returns the results as a Markdown table whose columns line up."""
    rows = [("scenario", "result", "minutes")]
    for result in results:
        outcome = f"{result.outcome} earlier" if result.is_earlier else result.outcome
        rows.append((result.name, outcome, f"{result.minutes:.1f}"))
    first, second, third = (max(map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ("-" * first, "-" * second, "-" * third))
    return "\n".join(f"| {name:{first}} | {outcome:{second}} | {minutes:>{third}} |" for name, outcome, minutes in rows)
