"""Record a host's environment in the run, and check whether the host can take part."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.actions.polling import poll_seconds_of_trials, poll_slowly
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.engine import controller
from ..plugin_utils.engine.hosts.environment import observe
from ..plugin_utils.engine.hosts.readiness import record_ready, record_refusal
from ..plugin_utils.engine.hosts.run_marks import key_of, mark, mark_of
from ..plugin_utils.model.plan import Plan
from ..plugin_utils.model.run_directory import RunDirectory
from ..plugin_utils.plan.needs import needs_by_host
from ..plugin_utils.providers.boots import plan_in_stages
from ..plugin_utils.remote.driver import run_on_one_host

# A task runs in a worker process. Only this import happens in the main process, which is the one that polls.
poll_slowly()


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"run": {"type": "str", "required": True}}
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        run = RunDirectory(Path(arguments["run"]))
        manifest = run.manifest()
        plan = plan_in_stages(Plan.from_json(manifest["plan"]), manifest.get("stages", {}))
        host = plan.hosts[self.host_name(task_vars)]
        needs = needs_by_host(plan)[host.name]
        try:
            environment = run_on_one_host(observe(host, needs), self.execute)
            run_mark = mark_of(manifest, controller.identity(os.getppid()))
            run_on_one_host(mark(host, key_of(manifest), run_mark), self.execute)
            flags = record_ready(run, host, needs, environment, poll_seconds_of_trials())
        except LabError as error:
            cause = record_refusal(run, host.name, error)
            # Not a failure of the task: the other hosts go on, and the report ends the playbook with an error.
            self._display.warning(cause)
            return {"ready": False, "msg": cause}
        for flag in flags:
            self._display.warning(flag["detail"])
        return {"ready": True}
