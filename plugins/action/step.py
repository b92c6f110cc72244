"""Run the next steps of a run, through the connection to the host that the task is delegated to."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LoopAction, plain, secret_reader
from ..plugin_utils.config.value import ConfigValue
from ..plugin_utils.engine import controller
from ..plugin_utils.engine.context import Context
from ..plugin_utils.engine.hosts.guest_readiness import check_guests
from ..plugin_utils.engine.run.scheduler import MachineEngine
from ..plugin_utils.model.run_directory import RunDirectory
from ..plugin_utils.remote.driver import Driver


class ActionModule(LoopAction):
    ARGUMENTS: ClassVar = {
        "settings_from": {"type": "str", "required": True},
        "work": {"type": "str", "choices": ["trials", "observe_guests"], "default": "trials"},
    }

    def make_driver(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> Driver[dict[str, Any]]:
        keys = ("run", "lease_wait")
        variable = arguments["settings_from"]
        value = ConfigValue(plain(self._templar.template(task_vars.get(variable))), variable)
        settings = value.fields(keys, required=keys)
        run = RunDirectory(Path(settings["run"].text()))
        lease_wait = settings["lease_wait"].integer(0)
        read_variable = secret_reader(task_vars, self._templar)
        context = Context(run, run.manifest(), lease_wait, self.show, read_variable)
        host = plain(task_vars["inventory_hostname"])
        if arguments["work"] == "observe_guests":
            parent_host = context.plan.hosts[host].lease_host
            active_hosts = plain(task_vars["ansible_play_hosts"])
            return self.drive(check_guests(context, parent_host, active_hosts, self._display.warning))
        return MachineEngine(context, host, controller.identity(os.getppid())).driver
