"""Put a toolbox on a host that lacks it, or remove them all."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions import TOOLBOX
from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.names import TOOLBOX_DIR, toolbox_image
from ..plugin_utils.remote.script import REMOVE, Reply, Script, call, compose

TIMEOUT = 1800


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        "state_dir": {"type": "str", "required": True},
        "archive": {"type": "path"},
        "sha256": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not arguments["state_dir"].startswith("/"):
            raise LabError(f"state_dir must be an absolute path, not '{arguments['state_dir']}'.")
        self._variables = {
            "dir": f"{arguments['state_dir'].rstrip('/')}/{TOOLBOX_DIR}",
            "check_mode": "yes" if self._task.check_mode else "",
        }
        # Hosts of one machine can share a directory. The first of them does the work.
        with self.kernel_lock(self._variables["dir"], TIMEOUT):
            if arguments["state"] == "absent":
                return self._remove()
            if not (arguments["archive"] and arguments["sha256"]):
                raise LabError("state: present needs archive and sha256.")
            return self._install(Path(arguments["archive"]), arguments["sha256"])

    def _install(self, archive: Path, sha256: str) -> dict[str, Any]:
        """Unpack a toolbox on the host unless it is there, and make it the active one of its family."""
        name = archive.stem
        self._variables |= {"name": name, "family": name.rpartition("-")[0]}
        lacking = self._shell("probe").facts
        if lacking and not self._task.check_mode:
            if "missing" in lacking:
                with self.copy_on_host(archive) as copy:
                    self._shell(call("unpack", copy, sha256))
            self._shell("activate")
        return {
            "changed": bool(lacking),
            "shipped": "missing" in lacking,
            "path": f"{self._variables['dir']}/{name}",
            "image": toolbox_image(name),
        }

    def _remove(self) -> dict[str, Any]:
        reply = self._shell(call("remove_lab_dir", self._variables["dir"]))
        return {"changed": "changed" in reply.facts}

    def _shell(self, *calls: str) -> Reply:
        return self.execute(Script(compose([REMOVE, TOOLBOX], self._variables, calls), TIMEOUT)).checked()
