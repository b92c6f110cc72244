"""Ask a host for its CPUs and caches."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.engine.hosts.hardware import read_hardware
from ..plugin_utils.model.plan import Host
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"host": {"type": "dict", "required": True}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = Host.from_json(arguments["host"])
        try:
            hardware = run_on_one_host(read_hardware(host), self.execute)
        except LabError as error:
            return {"host": host.name, "hardware": None, "cause": str(error)}
        return {"host": host.name, "hardware": asdict(hardware), "cause": None}
