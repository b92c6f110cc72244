"""`ansible-test sanity` on the working tree, with the locked ansible-core. tests/lab has the oldest and the newest."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from ansible_collections.layercost.lab.scripts.testing.working_tree import source_files
from ansible_collections.layercost.lab.tests.sanity.pip_bootstrap import provide_get_pip

CHECKOUT = Path(__file__).parents[2]
# ansible-test keeps a virtual environment for each of its checks below HOME. Here they last until the next run.
HOME = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser() / "layercost/ansible-test"


def test_the_working_tree_passes_ansible_test_sanity(tmp_path):
    # ansible-test works only in a directory of this name, and does not follow a link to it.
    copy = tmp_path / "ansible_collections/layercost/lab"
    for name in source_files(CHECKOUT):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, copy / name, follow_symlinks=False)
    provide_get_pip(HOME, Path(sysconfig.get_path("purelib")))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE")}

    result = subprocess.run(
        [Path(sys.executable).with_name("ansible-test"), "sanity", "--python", sysconfig.get_python_version()],
        cwd=copy,
        env=environment | {"HOME": str(HOME)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )

    # The rest is pip's output, which would bury the faults.
    faults = [line for line in result.stdout.splitlines() if line.startswith(("ERROR", "FATAL"))]
    assert result.returncode == 0, "\n".join([*faults, "The output ends:", result.stdout[-3000:]])
    for check in ("import", "pylint", "validate-modules"):
        assert f'Running sanity test "{check}"' in result.stdout
