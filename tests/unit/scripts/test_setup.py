"""The Python that scripts/setup.sh chooses, among ones that the test makes."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[3] / "scripts/setup.sh"
# It claims a version. Asked for a virtual environment, it says that version and ends the script.
PYTHON = """#!/bin/sh
[ "$1" = -c ] || {{ echo chose 3.{minor}; exit 1; }}
exec {real} -c "import sys; sys.version_info = (3, {minor}, 1); $(echo "$2" | {sed} s/ensurepip/os/)"
"""


@pytest.mark.parametrize(
    ("system", "beside_it", "chosen"), [(14, [12], 12), (14, [], 14), (11, [13], 11), (10, [11], 11), (13, [12], 13)]
)
def test_a_python_that_ansible_supports_comes_before_a_newer_one(tmp_path, system, beside_it, chosen):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("basename", "cat", "cksum", "dirname"):
        (programs / name).symlink_to(shutil.which(name))
    for name, minor in {"python3": system, **{f"python3.{minor}": minor for minor in beside_it}}.items():
        (programs / name).write_text(PYTHON.format(minor=minor, real=sys.executable, sed=shutil.which("sed")))
        (programs / name).chmod(0o755)
    (programs / "setup.sh").write_text(SCRIPT.read_text().replace("/usr/bin/python3", "python3"))
    (tmp_path / "requirements.txt").touch()

    command = ["/bin/sh", programs / "setup.sh", "requirements.txt"]
    done = subprocess.run(command, env={"PATH": str(programs)}, capture_output=True, text=True, check=False)

    assert done.stdout.endswith(f"chose 3.{chosen}\n"), done.stderr
