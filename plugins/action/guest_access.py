"""Make the keys and the ssh configuration by which the controller reaches a guest."""

from __future__ import annotations

import shlex
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction
from ..plugin_utils.actions.shared_state import controller_lock, controller_scratch
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.user_files import directory_path
from ..plugin_utils.guests.access import Keyring, route_to


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {"ssh_dir": {"type": "str", "required": True}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        __, guest, host = self.guest_inventory(task_vars)
        route = route_to(guest, host, lambda: self._login(host.name))
        keyring = Keyring(directory_path(arguments["ssh_dir"], "layercost_ssh_dir"))
        if self._task.check_mode:
            with controller_lock(str(keyring.root)):
                keyring = keyring.copied_to(controller_scratch(f"copy of {keyring.root}"))
        return keyring.grant_access(guest, route)

    def _login(self, host: str) -> list[str]:
        """Return the ssh command that reaches the guest's host, or an empty list if that is the controller.

        The task is delegated to that host, so its connection has all of the user's settings for it.
        """
        if self._connection.transport == "local":
            return []
        if self._connection.transport != "ssh":
            raise LabError(
                f"A guest on no bridge is reached through its host, so {host} needs the connection ssh or local."
            )
        option = self._connection.get_option
        words = [option("ssh_executable")]
        for name in ("ssh_args", "ssh_common_args", "ssh_extra_args"):
            words += shlex.split(option(name) or "")
        for flag, name in (("-p", "port"), ("-l", "remote_user"), ("-i", "private_key_file")):
            if option(name):
                words += [flag, option(name)]
        words += ["-o", "BatchMode=yes"]
        if not option("host_key_checking"):
            words += ["-o", "StrictHostKeyChecking=no"]
        return [str(word) for word in (*words, "--", option("host"))]
