"""Remove the mark by which a host knows that a run uses it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.engine.hosts.run_marks import key_of, unmark
from ..plugin_utils.model.plan import Host
from ..plugin_utils.model.run_directory import RunDirectory
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.remote.script import Unreachable


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"run": {"type": "str", "required": True}}
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        manifest = RunDirectory(Path(arguments["run"])).manifest()
        host = Host.from_json(manifest["plan"]["hosts"][self.host_name(task_vars)])
        # The trials have told of a host that is gone. Its mark ends with this playbook's process, or with its expiry.
        with suppress(Unreachable):
            run_on_one_host(unmark(host, key_of(manifest)), self.execute)
        return {}
