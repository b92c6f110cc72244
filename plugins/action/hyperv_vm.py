"""Make a Hyper-V guest's virtual machine, or give it new settings."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.hyperv import HyperVAction
from ..plugin_utils.providers.hyperv.driver import machine_of


class ActionModule(HyperVAction):
    ARGUMENTS: ClassVar = {
        "settings": {"type": "dict", "required": True},
        "blueprint": {"type": "dict", "required": True},
        "creation_hash": {"type": "str", "required": True},
        "definition": {"type": "str", "required": True},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.guest_inventory(task_vars)[-1]
        stamps = {name: arguments[name] for name in ("creation_hash", "definition")}
        machine = machine_of(arguments["settings"], arguments["blueprint"])
        return self.call(host.hypervisor_or_fail, "define_guest", machine | stamps)
