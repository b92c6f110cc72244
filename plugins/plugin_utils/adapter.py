"""What every action plugin of the collection shares. The only file here that imports Ansible."""

from __future__ import annotations

import base64
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from ansible.errors import AnsibleActionFail, AnsibleError
from ansible.plugins.action import ActionBase

from .deadline import Overdue, deadline
from .errors import LabError
from .plan.inventory import Inventory, is_read
from .remote import Reply, Script, Unreachable, call, last_lines, read_reply


def plain(value: Any) -> Any:
    """Copy Ansible's lazy containers and tagged scalars into Python's own types."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, str):
        return "".join([value, ""])
    if isinstance(value, bool) or value is None:
        return value
    return next((kind(value) for kind in (int, float) if isinstance(value, kind)), value)


def user_path(path: str) -> Path:
    """A path as the user means it: relative to the directory that they ran Ansible from."""
    return Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 (resolve() would follow links)


class LabAction(ActionBase):
    """Validates ARGUMENTS, calls act(), and turns a LabError into a failure with its message."""

    ARGUMENTS: ClassVar[dict[str, dict[str, Any]]] = {}
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        _, arguments = self.validate_argument_spec(self.ARGUMENTS)
        try:
            return {"changed": False} | self.act(plain(arguments), task_vars or {})
        except LabError as error:
            raise AnsibleActionFail(str(error)) from None

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def inventory(
        self, task_vars: dict[str, Any], groups: dict[str, list[str]], overrides: Mapping[str, Any] | None = None
    ) -> Inventory:
        def variables_of(host: str) -> dict[str, Any]:
            variables = task_vars["hostvars"][host]
            own = {name: plain(variables[name]) for name in variables if is_read(name)}
            return {**own, **(overrides or {}).get(host, {})}

        return Inventory(groups, variables_of)


class HostAction(LabAction):
    """An action that runs scripts on the task's host, which needs no Python for them."""

    _requires_connection = True

    def host_name(self, task_vars: dict[str, Any]) -> str:
        return str(plain(self._task.delegate_to or task_vars["inventory_hostname"]))

    def execute(self, script: Script) -> Reply:
        become = self._connection.become
        # Standard input keeps the script out of the process list, but a password prompt may need it.
        asks = become and become.get_option("become_pass") and not self._connection.is_pipelining_enabled()
        if asks or (become and become.require_tty):
            encoded = base64.b64encode(script.text.encode()).decode()
            command, text = call(*script.shell, "-c", f'eval "$(echo {encoded} | base64 -d)"'), None
        else:
            command, text = call(*script.shell, "-s"), script.text.encode()
        # Ansible's wrapper costs two more processes, and only ssh needs it.
        wrapper = "" if self._connection.transport == "local" else None
        try:
            with deadline(script.timeout):
                result = self._low_level_execute_command(command, in_data=text, executable=wrapper)
        except Overdue:
            raise Unreachable(f"No answer within {script.timeout:.0f} s.") from None
        except AnsibleError as error:
            raise Unreachable(last_lines(str(error))) from None
        return read_reply(result["stdout"], result["stderr"])
