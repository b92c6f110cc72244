"""`make test-lab`: runs suites one after the other, and does not repeat those that passed with the same code."""

from __future__ import annotations

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from .jobs import INTERRUPTED, NOT_RUN, PASSED, Result, Runner, job_for
from .suites import Suite
from .working_tree import committed_tree, fingerprint


def run_suites(suites: list[Suite], runner: Runner, repeat_passed: bool = False) -> list[Result]:
    """Runs each suite, whether or not the one before it failed."""
    return [_run_suite(suite, runner, repeat_passed) for suite in suites]


def _run_suite(suite: Suite, runner: Runner, repeat_passed: bool) -> Result:
    """Runs a suite unless it has passed, and keeps a record of the result beside its log."""
    record_file = runner.log_of(suite.name).with_suffix(".json")
    record = _read_record(record_file)
    code = fingerprint(runner.checkout)
    if not suite.is_scenario:
        # Some of these tests clone the checkout, and so test its last commit.
        code += committed_tree(runner.checkout)
    if record.get("outcome") == PASSED and record.get("code") == code and not repeat_passed:
        return Result(suite.name, PASSED, record["minutes"], is_earlier=True)
    if runner.stop.is_set():
        return Result(suite.name, NOT_RUN)

    job = job_for([suite])
    if suite.is_scenario and record.get("outcome", PASSED) != PASSED:
        # The last attempt may have left its lab half made.
        job = replace(job, command=("scripts/molecule.sh", "--clean-up-first", suite.name))
    # This record stays if the machine goes down during the job.
    _write_record(record_file, {"outcome": INTERRUPTED})
    result = runner.run(job)
    _write_record(record_file, {"outcome": result.outcome, "minutes": result.minutes, "code": code})
    return result


def _read_record(path: Path) -> dict[str, Any]:
    """Returns what is known of a suite's last run. A damaged record counts as an interrupted run."""
    try:
        return dict(json.loads(path.read_text()))
    except FileNotFoundError:
        return {}
    except (TypeError, ValueError):
        return {"outcome": INTERRUPTED}


def _write_record(path: Path, record: dict[str, Any]) -> None:
    """Writes a record through to the disk, so that it outlasts a crash of the machine."""
    with path.open("w") as stream:
        json.dump(record, stream)
        stream.flush()
        os.fsync(stream.fileno())
