"""Make a Hyper-V guest's disks."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.hyperv import HyperVAction


class ActionModule(HyperVAction):
    ARGUMENTS: ClassVar = {
        "sha256": {"type": "str", "required": True},
        "system_size": {"type": "int", "required": True},
        "data_size": {"type": "int", "required": True},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        __, guest, host = self.guest_inventory(task_vars)
        return self.call(host.hypervisor_or_fail, "make_disks", arguments | {"domain": guest.guest_or_fail.domain})
