"""End what trials left running on a host, and delete their data."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.engine.hosts.cleanup import clean_up, refusal, run_on
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"only_ask": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        name = self.host_name(task_vars)
        host = self.lab_host(self.inventory(task_vars), name)
        run = "" if host.is_appliance and self._task.check_mode else run_on_one_host(run_on(host), self.execute)
        if arguments["only_ask"]:
            return {"refusal": str(refusal(host, run)) if run else ""}
        if run:
            raise refusal(host, run)
        if host.is_appliance:
            return {"has_docker_objects": False, "host": asdict(host) | {"is_appliance": True}}
        facts = clean_up(host, self.execute, self._task.check_mode).facts
        if "silent_daemon" in facts and host.is_target and not host.has_private_docker:
            self._display.warning(
                f"Docker on {name} does not answer at {host.docker_host}, so whatever it holds of the lab stays. "
                "Start it, and tear down again."
            )
        return {
            "changed": "changed" in facts,
            "has_docker_objects": int(facts["docker_objects"]) > 0,
            "host": asdict(host) | {"is_appliance": False},
        }
