import shutil
import signal
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common import processes
from ansible_collections.layercost.lab.plugins.module_utils._common.processes import Process


@pytest.fixture
def child(tmp_path):
    """A process whose name would shift the fields of /proc/PID/stat for a reader that splits at spaces."""
    program = tmp_path / "a) Z (b"
    program.symlink_to(shutil.which("sh"))
    with subprocess.Popen([program, "-c", "echo; read line"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def test_running_process_is_found(child):
    found = Process.of(child.pid)
    assert found in processes.running()
    assert (found.program(), found.argv()[1:]) == ("a) Z (b", ["-c", "echo; read line"])


def test_earlier_owner_of_a_pid_is_not_signalled(child):
    assert processes.end([Process(child.pid, started="1")], signal.SIGKILL, 5)
    with pytest.raises(subprocess.TimeoutExpired):
        child.wait(0.2)


def test_process_that_nobody_reaps_has_ended(child):
    assert processes.end([Process.of(child.pid)], signal.SIGKILL, 5)
    assert (processes.PROC / str(child.pid)).exists()


def test_process_that_goes_on_is_reported(child):
    assert not processes.end([Process.of(child.pid)], signal.SIGCONT, 0.1)
