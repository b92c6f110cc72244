"""What the actions hyperv_* share: each is one call of the dispatcher on the task's host."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from ..config.host_variables import HostVariables
from ..config.variables import check_spelling, is_read
from ..model.plan import Hypervisor
from ..providers.hyperv.driver import task_script
from ..providers.hyperv.spec import SPEC
from .base import HostAction, current_host_variables


class HyperVAction(HostAction):
    """An action that calls the PowerShell dispatcher on a Hyper-V host."""

    def current_hypervisor(self) -> Hypervisor:
        """Return the Hyper-V settings of the task's host.

        It serves the role host_hyperv, whose host needs no group, and may have its settings from the play.
        """
        name = self.host_name(self.task_vars)
        variables = current_host_variables(self.task_vars, self._templar, filter(is_read, self.task_vars))
        check_spelling(variables, f"inventory host {name}")
        return SPEC.read_host(HostVariables(name, variables), None)

    def call(self, hypervisor: Hypervisor, name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Call the named function of the dispatcher, and return its result as the task's."""
        reply = self.execute(task_script(hypervisor, name, settings, bool(self._task.check_mode))).checked()
        result: dict[str, Any] = json.loads(reply.text("result"))
        return result | {"changed": bool(result["changes"])}
