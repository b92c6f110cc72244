"""Say whether a host may still have something that one of the Docker roles made."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.remote.script import Script, call, compose
from ..plugin_utils.runtimes.docker import LEFTOVERS

TIMEOUT = 300


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "docker_host": {"type": "str", "required": True},
        "label": {"type": "str", "required": True},
        "directory": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        calls = [] if arguments["directory"] is None else [call("look_at_directory", arguments["directory"])]
        calls.append(call("look_at_engine", arguments["docker_host"], arguments["label"]))
        reply = self.execute(Script(compose([LEFTOVERS], {}, calls), TIMEOUT)).checked()
        return {"possible": "possible" in reply.facts}
