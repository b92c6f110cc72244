"""The command line of the test runner."""

from __future__ import annotations

import argparse
import os
import signal
import sys
from pathlib import Path

from . import ci, lab
from .jobs import NOT_RUN, PASSED, Result, Runner, table
from .suites import SuiteError, by_group, find_suites, select_groups

LOG_DIR = ".test-logs"
# A job that takes longer than this is taken to hang.
LIMIT_MINUTES = {"ci": 25, "lab": 150}
SHOWN_LINES = 200


def parse_arguments(argv: list[str]) -> argparse.Namespace:
    """Returns the command and its options."""
    parser = argparse.ArgumentParser(prog="python -m scripts.testing")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("ci", help="run what `make test` runs")
    commands.add_parser("groups", help="list the groups and their suites")
    lab_parser = commands.add_parser("lab", help="run groups of suites, as `make test-lab` does")
    lab_parser.add_argument("groups", nargs="*", help="the default is all of them")
    lab_parser.add_argument("--again", action="store_true", help="also repeat the suites that have passed")
    return parser.parse_args(argv)


def report(results: list[Result], runner: Runner) -> int:
    """Prints the end of each failed job's log and then the table. Returns the exit status."""
    for result in results:
        if result.outcome not in (PASSED, NOT_RUN):
            log = runner.log_of(result.name)
            print(f"\n===== The end of {log} =====")
            print("\n".join(log.read_text(errors="replace").splitlines()[-SHOWN_LINES:]))
    print(f"\n{table(results)}\n\nThe logs are in {runner.log_dir}.")
    return 0 if all(result.outcome == PASSED for result in results) else 1


def main(argv: list[str], checkout: Path) -> int:
    """Carries out a command line, and returns the exit status."""
    arguments = parse_arguments(argv)
    suites = find_suites(checkout)
    if arguments.command == "groups":
        for group, members in by_group(suites).items():
            print(f"{group}: {' '.join(suite.name for suite in members)}")
        return 0

    runner = Runner(checkout, checkout / LOG_DIR / arguments.command, LIMIT_MINUTES[arguments.command])
    signal.signal(signal.SIGINT, lambda *__: runner.stop.set())
    signal.signal(signal.SIGTERM, lambda *__: runner.stop.set())
    # Under nohup, a closed terminal must not end the run.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *__: runner.stop.set())
    # Or the options of the make that started this would reach each make that a job starts.
    os.environ.pop("MAKEFLAGS", None)
    if arguments.command == "ci":
        return report(ci.run_schedule(ci.make_schedule(suites), runner), runner)
    return report(lab.run_suites(select_groups(suites, arguments.groups), runner, arguments.again), runner)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:], Path.cwd()))
    except SuiteError as error:
        sys.exit(str(error))
