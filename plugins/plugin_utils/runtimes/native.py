"""The toolbox in a chroot: no cgroup, no seccomp filter and no union filesystem."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..names import BUSYBOX, TOOLBOX_DIR, WORK_DIR
from ..remote import call, library
from .base import Mismatch, Runtime, Seen


class Native(Runtime):
    def command(self) -> str:
        host = self.placement.host
        root = (
            f"{host.state_dir}/{TOOLBOX_DIR}/{self.placement.environment['toolboxes'][self.placement.toolbox]['name']}"
        )
        enter = (library("native"), "native", root, f"{host.data_dir}/{WORK_DIR}")
        return call("exec", "unshare", "-m", root + BUSYBOX, "sh", "-c", *enter)

    def verify(self, seen: Seen, facts: Mapping[str, str]) -> dict[str, Any]:
        if seen.values.get("storage") != "data_dir":
            raise Mismatch("storage", "the data directory", "another directory")
        if self.placement.ports and not self.address.startswith("127.") and self.address not in seen.addresses:
            raise Mismatch("network", f"the host's, with {self.address}", f"one with {seen.addresses}")
        return {"storage": "data_dir", "network": "host", **seen.summary()}
