"""The toolbox as an LXC container, started with lxc-start."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ...common import names
from ...remote.script import call, library
from ..base import Observation, StackMismatchError
from ..container import CPU_PERIOD
from ..daemonless.assembled import AssembledContainer
from ..mechanisms import APPARMOR, SECCOMP
from . import FUNCTIONS

# LXC's own defaults, which every template includes: its seccomp profile, capabilities, devices and mounts.
COMMON_CONFIG = "/usr/share/lxc/config/common.conf"
# Where the container's shell leaves its exit status, in its layer.
_STATUS_FILE = "/.layercost-status"


class Lxc(AssembledContainer):
    """One process of a trial as a privileged container, as root's `lxc-create` would make it."""

    agent_library = FUNCTIONS
    config_file = "lxc.conf"

    def config(self) -> str:
        settings = [
            ("include", COMMON_CONFIG),
            ("rootfs.path", f"dir:{self.layer_dir}/root"),
            ("uts.name", "layercost"),
            # No one logs in.
            ("tty.max", "0"),
            ("console.path", "none"),
            *self._network_settings(),
            *(("mount.entry", entry) for entry in self._mount_entries()),
            *self._limit_settings(),
        ]
        if self.spec.stack.without == SECCOMP.name:
            settings.append(("seccomp.profile", ""))
        if self.spec.stack.without == APPARMOR.name:
            settings.append(("apparmor.profile", "unconfined"))
        return "".join(f"lxc.{key} = {value}\n" for key, value in settings)

    def run(self) -> Iterator[str]:
        # With a directory of its own, the container is not among those that `lxc-ls` lists.
        options = (f"--lxcpath={self.layer_dir}", f"--name={self.spec.name}", f"--rcfile={self.config_file}")
        # The shell is process 1, so the container ends with it. lxc-execute would wait for all that it has started.
        start = ("lxc-start", "--foreground", *options, "--", names.BUSYBOX, "sh", "-s")
        yield f'env -i PATH="$PATH" {call(*start)} || exit'
        # lxc-start succeeds whatever its container's status is. A shell that wrote none was killed.
        yield f"read -r status 2>/dev/null <{call(f'{self.layer_dir}/upper{_STATUS_FILE}')}"
        yield 'exit "${status:-137}"'

    def first_calls(self) -> list[str]:
        return [*super().first_calls(), call("trap", f"echo $? >{_STATUS_FILE}", "EXIT")]

    def kill(self) -> str:
        return library(FUNCTIONS) + call("kill_lxc_container", self.spec.name, self.layer_dir)

    def verify(self, observation: Observation, facts: Mapping[str, str]) -> dict[str, Any]:
        self.check_manager(observation, "lxc")
        if not observation.summary()["seccomp"] and self.spec.stack.without != SECCOMP.name:
            raise StackMismatchError("seccomp profile", "LXC's", "not attached")
        return super().verify(observation, facts)

    def _network_settings(self) -> Iterator[tuple[str, str]]:
        if self.namespace_file:
            yield "namespace.share.net", self.namespace_file
        else:
            yield "net.0.type", "none"

    def _mount_entries(self) -> Iterator[str]:
        """Yield the container's mounts, as lines of fstab. A target is relative to the container's root."""
        yield "shm dev/shm tmpfs nosuid,nodev,create=dir 0 0"
        if self.spec.stack.storage == "bind":
            yield f"{_escaped(self.bind_dir)} work none bind 0 0"
        if self.spec.stack.storage == "tmpfs":
            yield "tmpfs work tmpfs rw 0 0"
        for inside, outside in self.mounts.items():
            yield f"{_escaped(outside)} {inside.lstrip('/')} none bind,ro,create=dir 0 0"

    def _limit_settings(self) -> Iterator[tuple[str, object]]:
        stack, observed = self.spec.stack, self.spec.environment["runtime.lxc"]
        quota = round((stack.cpus or 0) * CPU_PERIOD)
        if observed["cgroup"] == "v2":
            if stack.cpus:
                yield "cgroup2.cpu.max", f"{quota} {CPU_PERIOD}"
            if stack.memory:
                yield "cgroup2.memory.max", stack.memory
            if stack.memory and self.spec.environment["swap"]:
                yield "cgroup2.memory.swap.max", 0
            return
        if stack.cpus:
            yield "cgroup.cpu.cfs_period_us", CPU_PERIOD
            yield "cgroup.cpu.cfs_quota_us", quota
        if stack.memory:
            yield "cgroup.memory.limit_in_bytes", stack.memory
        if stack.memory and self.spec.environment["swap"]:
            yield "cgroup.memory.memsw.limit_in_bytes", stack.memory


def _escaped(path: str) -> str:
    """Return a path as fstab writes it."""
    return path.replace("\\", r"\134").replace(" ", r"\040").replace("\t", r"\011")
