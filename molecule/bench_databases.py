"""What the scenarios of the database benchmarks share: a look at a trial while it runs."""

import os
import re
import signal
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


def process_of(host, *sockets):
    """The id of the process that has a TCP socket which matches this filter of ss, or None."""
    found = re.search(r"pid=(\d+)", host("ss", "-Htnp", *sockets))
    return found and int(found[1])


@contextmanager
def live_trial(run, client, address, work_dir, password_file):
    """Calls `run`, which runs a role natively with a remote client. Once that has connected, it is held still."""
    with ThreadPoolExecutor(1) as pool:
        role = pool.submit(run)
        while not (any(work_dir.rglob(password_file)) and (pid := process_of(client, "dst", address))):
            assert not role.done(), role.result().output
            time.sleep(0.05)
        os.kill(pid, signal.SIGSTOP)
        try:
            kept, *__ = work_dir.rglob(password_file)
            password = max(re.findall("[0-9a-f]+", kept.read_text()), key=len)
            assert len(password) >= 16
            trial = LiveTrial(password, " ".join(_of_processes("cmdline")))
            yield trial
        finally:
            os.kill(pid, signal.SIGCONT)
        trial.output = role.result().output


def holders(secret, directory):
    return [path for path in directory.rglob("*") if path.is_file() and secret.encode() in path.read_bytes()]
