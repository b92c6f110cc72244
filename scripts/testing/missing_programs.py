"""A plugin of pytest for the unit tests that start a program of the system.

Where such a program is missing they skip, so that `make check` works on any machine without root.
`make test` installs the programs and passes --require-programs, which makes a skip a failure.
"""

from __future__ import annotations

import shutil
from collections.abc import Generator

import pytest

# By the end of its path, each file of tests that does not look for its programs itself.
PROGRAMS = {
    "experiment/test_strict_shell.py": ["busybox"],
    "guest_os/test_blank_disk.py": ["qemu-img"],
    "guest_os/test_media.py": ["qemu-img", "xorriso"],
    "guests/test_access.py": ["ssh", "ssh-keygen"],
    "preflight/test_connections.py": ["busybox"],
}
# The beginnings of the reasons to skip that --require-programs allows.
# Their tests read other people's files, which are not ours to ship and which no package has.
ALLOWED_REASONS = ("needs the vendors'", "got empty parameter set for (entry)")


def pytest_addoption(parser: pytest.Parser) -> None:
    """Adds the option --require-programs."""
    parser.addoption("--require-programs", action="store_true", help="fail the tests that would skip")


def pytest_runtest_setup(item: pytest.Item) -> None:
    """Skips a test if one of its file's programs is missing."""
    for program in PROGRAMS.get("/".join(item.path.parts[-2:]), []):
        if not shutil.which(program):
            pytest.skip(f"needs {program}")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Judges the skip of one test."""
    report = yield
    _refuse_skip(report, item.config)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    """Judges the skip of a whole file."""
    report = yield
    _refuse_skip(report, collector.config)
    return report


def _refuse_skip(report: pytest.TestReport | pytest.CollectReport, config: pytest.Config) -> None:
    """With --require-programs, turns a skip into a failure, unless its reason is allowed."""
    # An expected failure counts as skipped too, but has no such tuple of file, line and reason.
    if not (config.getoption("--require-programs") and report.skipped and isinstance(report.longrepr, tuple)):
        return
    reason = report.longrepr[2].removeprefix("Skipped: ")
    if not reason.startswith(ALLOWED_REASONS):
        report.outcome = "failed"
        report.longrepr = f"This test may not skip here: {reason}. See TEST_PACKAGES in the Makefile."
