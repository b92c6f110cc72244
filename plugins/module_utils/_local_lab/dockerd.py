# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Start and stop one private dockerd and its containerd."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from signal import SIGKILL, SIGTERM

from .._common import docker_api, processes
from .._common.directories import remove_tree
from .._common.host import HostError, find_program, search_path
from .._common.namespaces import Namespace
from .._common.processes import Process
from .dockerd_settings import DEFAULT, DockerdSettings
from .launch import STOP_SECONDS, kill, launch

# Docker and containerd use these directories whatever their settings say. So each daemon gets an empty tmpfs on each,
# in a mount namespace of its own.
PRIVATE_DIRS = (Path("/etc/docker"), Path("/run/docker"), Path("/run/containerd"))

_MOUNT_PRIVATE_DIRS = f"""
for directory in {" ".join(map(str, PRIVATE_DIRS))}; do mount -t tmpfs -o mode=755 layercost "$directory"; done
exec "$@"
"""


class PrivateDockerd:
    """A Docker daemon with its own containerd in a lab host's namespace, apart from the system's Docker."""

    def __init__(self, namespace: Namespace, settings: DockerdSettings) -> None:
        self.namespace = namespace
        self.settings = settings

    def __str__(self) -> str:
        return f"the Docker daemon {self.settings.netns}/{self.settings.name}"

    def is_current(self) -> bool:
        """Whether the daemon answers, has these settings, and runs in the namespace that now has the host's name."""
        if not all(path.is_file() and path.read_text() == text for path, text in self.settings.files().items()):
            return False
        return self._answers() and all(
            any(process.in_netns(self.namespace.path) for process in found)
            for found in (self._dockerd(), self._containerd())
        )

    def start(self) -> None:
        """Stop whatever an earlier daemon left running, and start a new one. The images and volumes stay."""
        for program in ("containerd", "dockerd"):
            if find_program(program) is None:
                raise HostError(f"The program {program} is not installed.")
        self.stop()
        self._write_files()
        try:
            self._start_dockerd(self._start_containerd())
            self._check_driver()
        except HostError:
            self.stop()
            raise

    def stop(self) -> None:
        """End the daemon, its containerd and its containers, and remove its run directory."""
        dockerd = self._dockerd()
        # dockerd is signalled first, so that it restarts no container. Killing the containers then spares it ten
        # seconds of waiting for them.
        for process in dockerd:
            process.signal(SIGTERM)
        processes.end(self._containers(), SIGKILL, STOP_SECONDS)
        processes.wait_until(lambda: not any(process.alive() for process in dockerd), STOP_SECONDS)
        processes.end(self._containerd(), SIGTERM, STOP_SECONDS)
        kill(str(self), self._dockerd() + self._containerd() + self._shims() + self._containers())
        remove_tree(self.settings.run_dir)

    def _write_files(self) -> None:
        for directory in (self.settings.run_dir, self.settings.data_root, self.settings.bin_dir):
            if directory.is_symlink():
                raise HostError(f"{directory} cannot be a directory of the lab: it is a symbolic link.")
            directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path, text in self.settings.files().items():
            path.write_text(text)
            path.chmod(0o700 if path.parent == self.settings.bin_dir else 0o600)

    def _start_containerd(self) -> Process:
        # With slave propagation, the daemon sees what the host mounts later, and the host sees no container's mounts.
        enter = ["nsenter", f"--net={self.namespace.path}", "unshare", "--mount", "--propagation=slave"]
        command = ["sh", "-ec", _MOUNT_PRIVATE_DIRS, "sh", "containerd", f"--config={self.settings.containerd_file}"]
        self._launch("containerd", [*enter, *command], self.settings.containerd_socket.exists)
        # The launched process may be only its parent, outside its namespaces: the env of uutils before 0.2 forks.
        for process in self._containerd():
            return process
        raise HostError(f"Cannot start {self}: its containerd has ended.")

    def _start_dockerd(self, containerd: Process) -> None:
        enter = ["nsenter", f"--net={self.namespace.path}", f"--target={containerd.pid}", "--mount"]
        # Over D-Bus, dockerd would hand its rules to firewalld, which applies them in the user's namespace.
        no_bus = ["env", f"DBUS_SYSTEM_BUS_ADDRESS=unix:path={self.settings.run_dir}/no-bus"]
        command = ["dockerd", f"--config-file={self.settings.dockerd_file}"]
        self._launch("dockerd", [*enter, *no_bus, *command], self._answers)

    def _launch(self, program: str, argv: list[str], ready: Callable[[], bool]) -> None:
        log = self.settings.run_dir / f"{program}.log"
        path = f"PATH={self.settings.bin_dir}:{search_path()}"
        launch(self.namespace.host, str(self), [path, *argv], log, ready)

    def _answers(self) -> bool:
        try:
            return docker_api.get_if_listening(self.settings.docker_host, "/version") is not None
        except HostError:
            return False

    def _check_driver(self) -> None:
        """Raise HostError if a daemon that is named after a storage driver runs with another."""
        driver = (docker_api.get_if_listening(self.settings.docker_host, "/info") or {}).get("Driver")
        if self.settings.name not in (DEFAULT, driver):
            raise HostError(f"Docker took the storage driver {driver} instead of {self.settings.name}.")

    def _dockerd(self) -> list[Process]:
        return _find_processes("dockerd", f"--config-file={self.settings.dockerd_file}")

    def _containerd(self) -> list[Process]:
        return _find_processes("containerd", f"--config={self.settings.containerd_file}")

    def _shims(self) -> list[Process]:
        return _find_processes("containerd-shim", str(self.settings.containerd_socket))

    def _containers(self) -> list[Process]:
        """The processes in this daemon's containers.

        They are found by their cgroups, whose names hold the container's id even after its daemon and shim have gone.
        """
        names = (path.name for path in self.settings.data_root.glob("containers/*"))
        ids = {name for name in names if re.fullmatch(r"[0-9a-f]{64}", name)}
        return [p for p in processes.running() if ids.intersection(re.findall(r"[0-9a-f]{64}", p.read("cgroup")))]


def _find_processes(program: str, argument: str) -> list[Process]:
    """The processes whose program's name starts with `program`, and that have this argument."""
    return [p for p in processes.running() if p.program().startswith(program) and argument in p.argv()]
