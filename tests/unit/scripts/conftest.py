"""A small checkout for the tests of the test runner, with a script in place of Molecule."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[3]
# It notes its arguments, and then runs the file `script` of the scenario that it was given last.
FAKE_MOLECULE = """#!/bin/sh
echo "$*" >>../calls
for name; do :; done
. "molecule/$name/script"
"""


class Checkout:
    def __init__(self, path):
        self.path = path
        self.write(".gitignore", "/.test-logs/\n__pycache__/\n")
        self.write("scripts/molecule.sh", FAKE_MOLECULE).chmod(0o755)

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def add_scenario(self, name, settings='group = "one"', script="", has_own_lab=False):
        self.write(f"molecule/{name}/molecule.yml", "shared_state: false" if has_own_lab else "{}")
        self.write(f"molecule/{name}/suite.toml", settings)
        self.write(f"molecule/{name}/script", script)

    def start(self, *arguments):
        """Starts the real runner in this checkout."""
        # -P keeps this checkout's own `scripts` from being imported.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "scripts.testing", *arguments],
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(CHECKOUT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments):
        """Returns the runner's exit status and output."""
        process = self.start(*arguments)
        output, __ = process.communicate()
        return process.returncode, output

    def take_calls(self):
        """Returns the arguments of each call of the fake Molecule since the last time."""
        path = self.path.with_name("calls")
        path.touch()
        calls = path.read_text().splitlines()
        path.unlink()
        return calls


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "a checkout")
