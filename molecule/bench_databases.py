"""What the scenarios of the database benchmarks share: a look at a trial while it runs."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

STORAGES = ["layer", "volume", "bind", "data_container", "tmpfs"]
STACKS = ["local/native", *(f"local/docker/{storage}/nat" for storage in STORAGES)]


@dataclass
class LiveTrial:
    password: str
    # Of every process on the machine.
    arguments: str
    # What Ansible printed, once the role has ended.
    output: str = ""


def _of_processes(name):
    for path in Path("/proc").glob(f"[0-9]*/{name}"):
        with suppress(OSError):
            yield path.read_text(errors="replace")


@contextmanager
def live_trial(run, host, address, work_dir, password_file):
    """Calls `run`, which runs a role natively with a remote client, and enters once that has connected."""
    with ThreadPoolExecutor(1) as pool:
        role = pool.submit(run)
        connections = ["ss", "-Htn", "state", "established", "src", address]
        while not (host(*connections) and (found := [*work_dir.rglob(password_file)])):
            assert not role.done(), role.result().output
            time.sleep(0.1)
        password = max(re.findall("[0-9a-f]+", found[0].read_text()), key=len)
        assert len(password) >= 16
        trial = LiveTrial(password, " ".join(_of_processes("cmdline")))
        yield trial
        trial.output = role.result().output


def holders(secret, directory):
    return [path for path in directory.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
