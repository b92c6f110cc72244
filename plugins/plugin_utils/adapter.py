"""What every action plugin of the collection shares. The only file here that imports Ansible."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from .errors import LabError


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
