"""The toolbox in a chroot: no cgroup of its own, no seccomp filter and no union filesystem."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...common.names import BUSYBOX, TOOLBOX_DIR, trials_dir
from ...remote.script import call, library
from ..base import Mismatch, Runtime, Seen

ENTER = Path(__file__).with_name("enter.sh")


class Native(Runtime):
    def command(self) -> str:
        environment = self.seat.environment
        toolbox = environment["toolboxes"][self.seat.toolbox]["name"]
        root = f"{self.seat.host.state_dir}/{TOOLBOX_DIR}/{toolbox}"
        enter = (library(ENTER), "native", root, self._work_dir, environment["allowed_cpus"])
        mounts = (path for inside, outside in self.seat.mounts.items() for path in (outside, inside))
        return call("exec", "env", "-i", root + BUSYBOX, "unshare", "-m", root + BUSYBOX, "sh", "-c", *enter, *mounts)

    def remove(self) -> str:
        return call("rm", "-rf", f"{self._work_dir}/{self.seat.name}")

    def verify(self, seen: Seen, facts: Mapping[str, str]) -> dict[str, Any]:
        if seen.values.get("storage") != "data_dir":
            raise Mismatch("storage", "the data directory", "another directory")
        if self.seat.ports and not self.address.startswith("127.") and self.address not in seen.addresses:
            raise Mismatch("network", f"the host's, with {self.address}", f"one with {seen.addresses}")
        self.check_scheduling(seen)
        return {"storage": "data_dir", "network": "host", **seen.summary()}

    @property
    def _work_dir(self) -> str:
        return trials_dir(self.seat.host.data_dir)
