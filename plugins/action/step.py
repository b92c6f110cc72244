"""Run the next steps of a machine's trials, on the host that the task is delegated to."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.adapter import HostAction
from ..plugin_utils.engine.context import Context
from ..plugin_utils.engine.machine import MachineEngine, running
from ..plugin_utils.run_directory import RunDirectory


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "run": {"type": "str", "required": True},
        "machine": {"type": "str", "required": True},
        "lease_wait": {"type": "int", "default": 3600},
    }
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not running:
            run = RunDirectory(Path(arguments["run"]))
            context = Context(run, run.manifest(), arguments["lease_wait"], self._display.display)
            running.append(MachineEngine(context, arguments["machine"]))
        engine = running[0]
        engine.visit(self.host_name(task_vars), self.execute)
        return {"more": engine.next_host is not None, "finished": engine.is_finished}
