"""Show a message to the user, even if the callback plugin hides the task's result."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {"msg": {"type": "str", "required": True}, "warning": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        show = self._display.warning if arguments["warning"] else self.show
        show(arguments["msg"])
        return {}
