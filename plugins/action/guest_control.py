"""Start, pause, shut down or reset a guest, or take its checkpoint."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LoopAction
from ..plugin_utils.actions.shared_state import controller_lock
from ..plugin_utils.guests.control import OPERATIONS, GuestControl
from ..plugin_utils.remote.driver import Driver


class ActionModule(LoopAction):
    ARGUMENTS: ClassVar = {
        "operation": {"type": "str", "choices": OPERATIONS, "required": True},
        "beside": {"type": "list", "elements": "str", "default": []},
        "contents": {"type": "str", "default": ""},
    }

    def make_driver(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> Driver[dict[str, Any]]:
        inventory, guest, host = self.guest_inventory(task_vars)
        beside = [other for other in inventory.guests_of(host) if other.name in arguments["beside"]]
        control = GuestControl(host, guest, beside, lambda: controller_lock(f"memory of {host.name}"))
        return self.drive(control.operate(arguments["operation"], arguments["contents"]))
