"""A unit test that lacks a program skips in `make check`, and fails in `make test`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.scripts.testing.missing_programs import PROGRAMS

CHECKOUT = Path(__file__).parents[3]
LISTED = next(iter(PROGRAMS))
PASSES = "def test_it():\n    assert True\n"


def run_pytest(directory, name, text, *options):
    """Runs one file of tests with no program on the PATH, and returns pytest's last line."""
    (directory / name).parent.mkdir(exist_ok=True)
    (directory / name).write_text(f"import pytest\n{text}")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "scripts.testing.missing_programs", "--quiet", *options],
        cwd=directory,
        env=os.environ | {"PATH": str(directory), "PYTHONPATH": str(CHECKOUT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    return result.stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("name", "text", "when_required"),
    [
        (LISTED, PASSES, "1 error"),
        ("test_own.py", "def test_it():\n    pytest.skip('needs jq')\n", "1 failed"),
        ("test_own.py", f"@pytest.mark.skipif(True, reason='needs gcc')\n{PASSES}", "1 error"),
        ("test_own.py", f"pytest.importorskip('absent')\n{PASSES}", "1 error"),
        ("test_own.py", f'@pytest.mark.skipif(True, reason="needs the vendors\' files")\n{PASSES}', "1 skipped"),
    ],
)
def test_a_skip_is_a_failure_only_where_programs_are_required(tmp_path, name, text, when_required):
    assert "1 skipped" in run_pytest(tmp_path, name, text)
    assert when_required in run_pytest(tmp_path, name, text, "--require-programs")


@pytest.mark.parametrize("name", PROGRAMS)
def test_each_listed_file_exists(name):
    assert len(list(CHECKOUT.glob(f"tests/unit/**/{name}"))) == 1
