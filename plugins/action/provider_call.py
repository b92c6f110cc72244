"""Send one call to the dispatcher of a hypervisor that has no POSIX shell."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.providers import provider_specs, rpc_provider_for
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "provider": {"type": "str", "choices": list(provider_specs()), "required": True},
        "call": {"type": "str", "required": True},
        "desired": {"type": "dict"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        name, group = self.host_name(task_vars), provider_specs()[arguments["provider"]].group
        if name not in task_vars["groups"].get(group, []):
            raise LabError(f"The host {name} is not in {group}, so it is never touched.")
        provider = rpc_provider_for(self.lab_host(self.inventory(task_vars), name))
        if provider is None:
            raise LabError(f"The hosts in {group} have a shell, and no dispatcher.")
        work = provider.call(arguments["call"], arguments["desired"], self._task.check_mode)
        facts = run_on_one_host(work, self.execute).facts
        if warning := facts.get("warning"):
            self._display.warning(warning)
        return {"changed": "changed" in facts, "facts": facts}
