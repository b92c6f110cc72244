"""Make a guest on an ESXi host, or change its settings."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.providers.esxi.driver import EsxiDriver
from ..plugin_utils.remote.driver import run_on_one_host

CALLS = {"check_room": "check_room", "create": "create_guest", "define": "define_guest"}


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "operation": {"type": "str", "choices": list(CALLS), "required": True},
        "settings": {"type": "dict", "required": True},
        "blueprint": {"type": "dict"},
        "media": {"type": "dict"},
        "creation_hash": {"type": "str"},
        "definition": {"type": "str"},
    }
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.guest_inventory(task_vars)[-1]
        reply = run_on_one_host(EsxiDriver(host).build(CALLS[arguments["operation"]], arguments), self.execute)
        return {"changed": "changed" in reply.facts}
