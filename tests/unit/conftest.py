import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def ansible(tmp_path):
    """Run an Ansible command from tmp_path, with none of the checkout's settings."""

    def run(*arguments, command="ansible-playbook"):
        done = subprocess.run(
            [Path(sys.executable).with_name(command), *arguments],
            cwd=tmp_path,
            env={name: value for name, value in os.environ.items() if name != "ANSIBLE_CONFIG"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
            check=False,
        )
        return done.returncode, done.stdout

    return run


@pytest.fixture
def lines_run():
    """How many lines of Python a function runs. Unlike its time, that is the same on a busy machine."""

    def count(function):
        lines, before = 0, sys.gettrace()

        def trace(*__):
            nonlocal lines
            lines += 1
            return trace

        sys.settrace(trace)
        try:
            function()
        finally:
            sys.settrace(before)
        return lines

    return count
