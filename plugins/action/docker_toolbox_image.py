"""Import a host's unpacked toolboxes into its Docker daemons, or remove those images."""

from __future__ import annotations

import posixpath
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.names import toolbox_image
from ..plugin_utils.remote.script import Reply, Script, call, compose
from ..plugin_utils.runtimes.docker import IMAGES

TIMEOUT = 1800


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "state": {"type": "str", "choices": ["present", "absent"], "default": "present"},
        "docker_hosts": {"type": "list", "elements": "str", "required": True},
        "paths": {"type": "list", "elements": "str", "default": []},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if arguments["state"] == "absent":
            calls = [call("remove_images", daemon) for daemon in arguments["docker_hosts"]]
        else:
            calls = [
                call("provide_image", daemon, path, toolbox_image(posixpath.basename(path)))
                for daemon in arguments["docker_hosts"]
                for path in arguments["paths"]
            ]
        # Hosts of one machine can share a daemon. The first of them does the work.
        with self.kernel_lock("images", TIMEOUT):
            return {"changed": "changed" in self._shell(calls).facts}

    def _shell(self, calls: list[str]) -> Reply:
        variables = {"check_mode": "yes" if self._task.check_mode else ""}
        return self.execute(Script(compose([IMAGES], variables, calls), TIMEOUT)).checked()
