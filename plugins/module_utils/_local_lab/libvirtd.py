# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Start and stop the private libvirtd and virtlogd of one namespace."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from .._common import directories, processes
from .._common.enterable import make_enterable
from .._common.host import HostError, find_program
from .._common.namespaces import HOST_MARK, Namespace
from .._common.processes import Process
from .launch import MountPoints, kill, launch
from .libvirtd_settings import MOUNT_SCRIPT, PERSISTENT_DIRS, RUN_ROOT, SYSTEM_RUN_DIR, LibvirtdSettings

# Each daemon's socket, in the order in which the daemons start.
SOCKETS = {"virtlogd": "virtlogd-sock", "libvirtd": "libvirt-sock"}
GUEST_PROGRAMS = ("qemu", "kvm")
# How the names begin of all programs that a libvirt runs.
PROGRAMS = (*SOCKETS, *GUEST_PROGRAMS, "dnsmasq", "libvirt_", "swtpm")
MOUNT_POINTS = MountPoints(RUN_ROOT, [SYSTEM_RUN_DIR, *PERSISTENT_DIRS.values()])


class PrivateLibvirtd:
    """A libvirtd and its virtlogd in a lab host's namespace, apart from the system's libvirt."""

    def __init__(self, namespace: Namespace, data_dir: Path) -> None:
        self.namespace = namespace
        self.host = namespace.host
        self.settings = LibvirtdSettings(namespace.name, data_dir)

    def __str__(self) -> str:
        return f"the libvirt of {self.namespace.name}"

    def ensure(self) -> None:
        """Start the daemons, unless they already run with these settings."""
        for path in (RUN_ROOT, self.settings.data_root):
            directories.refuse_foreign(path)
        if self.namespace.is_foreign(HOST_MARK):
            raise HostError(f"{self.namespace.path} is not a host that the lab made.")
        for covered in MOUNT_POINTS.covered:
            if covered in self.settings.data_root.resolve().parents:
                raise HostError(f"The data directory cannot lie in {covered}, which the lab's libvirt does not see.")
        self._move_if_data_dir_changed()
        is_current = all(path.is_file() and path.read_text() == text for path, text in self.settings.files().items())
        in_namespace = [process for process in self._processes() if process.in_netns(self.namespace.path)]
        running = {process.program() for process in in_namespace}
        if (not is_current or not running.issuperset(SOCKETS)) and self.host.will(f"start {self}"):
            self._start(in_namespace)

    def remove(self) -> None:
        """Kill the daemons and their guests, and remove their directories."""
        directories.refuse_foreign(RUN_ROOT)
        if self._processes() and self.host.will(f"stop {self} and its guests"):
            self._stop()
        for settings in dict.fromkeys([self._former_settings(), self.settings]):
            directories.remove_owned(self.host, settings.data_root)
        if os.path.lexists(self.settings.run_dir) and self.host.will(f"remove {self.settings.run_dir}"):
            directories.remove_tree(self.settings.run_dir)
            MOUNT_POINTS.remove_if_unused()

    def _processes(self, *programs: str) -> list[Process]:
        """This libvirt's processes whose names start with one of `programs`, or all of its processes.

        They are recognized by their mounts, which guests and dnsmasq keep after the daemon that started them has gone.
        """
        named = (process for process in processes.running() if process.program().startswith(programs or PROGRAMS))
        return [process for process in named if self.settings.is_mounted_in(process.read("mountinfo"))]

    def _former_settings(self) -> LibvirtdSettings:
        """The settings that the daemon was last started with, or the current ones if there is no record."""
        record = self.settings.data_dir_record
        return LibvirtdSettings(self.namespace.name, Path(record.read_text())) if record.is_file() else self.settings

    def _move_if_data_dir_changed(self) -> None:
        """Move libvirt's configuration to a new data directory. Raises HostError if it has guests in the old one."""
        old = self._former_settings().data_root
        new = self.settings.data_root
        if old.resolve() == new.resolve() or directories.why_foreign(old):
            return
        if self._processes(*GUEST_PROGRAMS) or any(old.glob("etc/qemu/*.xml")):
            raise HostError(
                f"The data directory changed, but {self} has guests in {old.parent}. "
                "Set it back, or tear the lab down first."
            )
        if self.host.will(f"move {self} to {new}"):
            self._stop()
            # The definitions are copied, so that the role host_kvm still finds its pool and its network.
            if (old / "etc").is_dir():
                shutil.copytree(old / "etc", new / "etc", symlinks=True)
            directories.remove_owned(self.host, old)

    def _stop(self) -> None:
        # libvirtd goes first, so that it starts nothing more.
        kill(str(self), self._processes("libvirtd"))
        kill(str(self), self._processes())

    def _start(self, running: list[Process]) -> None:
        """Start or restart the daemons. Guests among the `running` processes stay, and the new libvirtd adopts them."""
        for program in (*SOCKETS, "virsh"):
            if find_program(program) is None:
                raise HostError(f"The program {program} is not installed.")
        if any(process.program().startswith(GUEST_PROGRAMS) for process in running):
            kill(str(self), self._processes("libvirtd"))
        else:
            self._stop()
            self._clear_run_dir()
        self._write_files()
        for program in SOCKETS:
            if not self._processes(program):
                self._launch(program)
        try:
            # The socket listens before libvirt's drivers have started, and this call waits for them.
            self.host.run("virsh", "--connect", self.settings.uri, "uri")
        except HostError as error:
            kill(str(self), self._processes("libvirtd"))
            log = (self.settings.run_dir / "libvirtd.log").read_text(errors="replace")
            raise HostError(f"Cannot start {self}: {error}\nIts log ends:\n{log[-2000:]}") from error

    def _clear_run_dir(self) -> None:
        """Delete the pid files and the state of processes that have ended, whose pids may have been reused.

        The state of a network stays, because its bridge may still exist.
        """
        run_dir = self.settings.run_dir
        if run_dir.is_symlink():
            raise HostError(f"{run_dir} cannot be a directory of the lab: it is a symbolic link.")
        for path in [*run_dir.glob("*"), *run_dir.glob("network/*")]:
            if path != run_dir / "network" and path.suffix != ".xml":
                directories.remove_tree(path)

    def _write_files(self) -> None:
        MOUNT_POINTS.make()
        make_enterable(self.settings.data_dir)
        self.settings.data_root.mkdir(mode=0o700, exist_ok=True)
        for directory in (self.settings.run_dir, *(self.settings.data_root / name for name in PERSISTENT_DIRS)):
            make_enterable(directory)
        for path, text in {**self.settings.files(), **self.settings.accounts()}.items():
            path.write_text(text)
            path.chmod(0o644)

    def _launch(self, program: str) -> None:
        run_dir = self.settings.run_dir
        socket = SYSTEM_RUN_DIR / SOCKETS[program]
        # Over D-Bus, libvirtd would reach the machine's firewalld, systemd and polkit.
        no_bus = f"DBUS_SYSTEM_BUS_ADDRESS=unix:path={run_dir}/no-bus"
        enter = ["nsenter", f"--net={self.namespace.path}", "unshare", "--mount", "--propagation=slave"]
        command = ["sh", "-ec", MOUNT_SCRIPT, "sh", str(run_dir), str(self.settings.data_root), program]
        # The default pid file is directly in /run, where it would overwrite that of the system's daemon.
        argv = [no_bus, *enter, *command, f"--pid-file={SYSTEM_RUN_DIR}/{program}.pid"]

        def ready() -> bool:
            return any(process.listens_on(socket) for process in self._processes(program))

        launch(self.host, str(self), argv, run_dir / f"{program}.log", ready)
