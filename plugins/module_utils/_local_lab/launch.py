# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Start a process of the local lab that outlives the module, and make the directories that it mounts on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL

from .._common import directories, processes
from .._common.host import HostError, ManagedHost, search_path
from .._common.processes import Process

START_SECONDS = 90
STOP_SECONDS = 30
LOG_LINES = 12

# This script starts a daemon in a session of its own, and prints its pid. It first resets the nice value and the CPU
# affinity, which containers and guests would otherwise inherit from whoever happened to start the daemon.
_DETACH = """
log=$1; shift; : >>"$log"; chmod 600 "$log"; umask 022
{ renice 0 -p $$; taskset -pc "$(sed -n 's/^Cpus_allowed_list:\\s*//p' /proc/1/status)" $$; } >/dev/null 2>&1
setsid "$@" </dev/null >>"$log" 2>&1 & echo $!
"""


def launch(host: ManagedHost, title: str, argv: list[str], log: Path, ready: Callable[[], bool]) -> None:
    """Start a daemon with an empty environment, and wait until `ready()` is true.

    `argv` may start with NAME=VALUE words, as for env. If the daemon ends or is not ready in time, this raises
    HostError with `title` and the end of the log, whose file must be named after the program.
    """
    # Variables such as DOCKER_DRIVER and NOTIFY_SOCKET would override the settings.
    clean = ["env", "-i", f"PATH={search_path()}"]
    process = Process.of(int(host.run("sh", "-c", _DETACH, "sh", str(log), *clean, *argv)))
    if process:
        in_time = processes.wait_until(lambda: not process.alive() or ready(), START_SECONDS)
        if in_time and process.alive():
            return
        process.signal(SIGKILL)
    tail = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_LINES:])
    raise HostError(f"Cannot start {title}. The log of {log.stem} ends:\n{tail}")


def kill(title: str, targets: list[Process]) -> None:
    """Kill the processes, and raise HostError if one does not end. `title` names them in the message."""
    if not processes.end(targets, SIGKILL, STOP_SECONDS):
        pids = ", ".join(str(process.pid) for process in targets if process.alive())
        raise HostError(f"Cannot stop {title}: the processes {pids} do not end.")


class MountPoints:
    """System directories, such as /etc/docker, over which private daemons mount their own.

    One that the system lacks is made for that purpose, and removed again with the last daemon under `run_root`.
    """

    def __init__(self, run_root: Path, covered: Sequence[Path]) -> None:
        self.run_root = run_root
        self.covered = covered
        # This file lists the directories that were made only to be mounted on.
        self.record = run_root / ".mount-points"

    def make(self) -> None:
        """Make `run_root` and the missing mount points."""
        self.run_root.mkdir(mode=0o755, exist_ok=True)
        for directory in self.covered:
            if not directory.exists():
                with self.record.open("a") as record:
                    record.write(f"{directory}\n")
                directory.mkdir(mode=0o755)

    def remove_if_unused(self) -> None:
        """If no daemon has a directory in `run_root` any more, remove it and the mount points that were made."""
        if subdirectories(self.run_root):
            return
        made = self.record.read_text().split() if self.record.exists() else []
        for directory in self.covered:
            if str(directory) in made:
                # One that is no longer empty has come into use by the system's own daemon.
                with suppress(OSError):
                    directory.rmdir()
        directories.remove_tree(self.run_root)


def subdirectories(parent: Path) -> list[Path]:
    """The directories in `parent`, sorted. Links are left out, and a missing parent has none."""
    if parent.is_symlink() or not parent.is_dir():
        return []
    return sorted(path for path in parent.iterdir() if path.is_dir() and not path.is_symlink())
