"""Run the next steps of a machine's trials, through the connection to the host that the task is delegated to."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.adapter import HostAction, plain
from ..plugin_utils.engine.context import Context
from ..plugin_utils.engine.machine import MachineEngine, running
from ..plugin_utils.plan.place import Given
from ..plugin_utils.run_directory import RunDirectory


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"settings_from": {"type": "str", "required": True}}
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not running:
            running.append(self._start_engine(arguments["settings_from"], task_vars))
        engine = running[0]
        engine.visit(self.host_name(task_vars), self.execute, self._connection)
        return {"more": engine.next_host is not None, "finished": engine.is_finished}

    def _start_engine(self, variable: str, task_vars: dict[str, Any]) -> MachineEngine:
        keys = ("run", "lease_wait")
        settings = Given(plain(self._templar.template(task_vars.get(variable))), variable).fields(keys, required=keys)
        run = RunDirectory(Path(settings["run"].text()))
        context = Context(run, run.manifest(), settings["lease_wait"].integer(0), self._display.display)
        return MachineEngine(context, plain(task_vars["inventory_hostname"]))
