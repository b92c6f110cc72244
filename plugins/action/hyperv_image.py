"""Say whether a Hyper-V host has a base image, and accept one that was uploaded."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.hyperv import HyperVAction


class ActionModule(HyperVAction):
    ARGUMENTS: ClassVar = {
        "sha256": {"type": "str", "required": True},
        "is_uploaded": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        host = self.guest_inventory(task_vars)[-1]
        return self.call(host.hypervisor_or_fail, "admit_image", arguments)
