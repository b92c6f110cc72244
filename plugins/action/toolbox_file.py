"""Put a file or directory of the user's beside the toolboxes of a host that lacks it."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions import TOOLBOX
from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.actions.shared_state import controller_lock
from ..plugin_utils.common.names import TOOLBOX_DIR, user_file_dir
from ..plugin_utils.common.user_files import pack, user_path
from ..plugin_utils.remote.script import Reply, Script, call, compose

TIMEOUT = 1800


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"state_dir": {"type": "str", "required": True}, "path": {"type": "str", "required": True}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        def shell(command: str) -> Reply:
            variables = {"dir": f"{arguments['state_dir'].rstrip('/')}/{TOOLBOX_DIR}"}
            return self.execute(Script(compose([TOOLBOX], variables, [command]), TIMEOUT)).checked()

        with tempfile.NamedTemporaryFile(prefix="layercost-", suffix=".tar") as archive:
            sha256 = pack(user_path(arguments["path"]), archive)
            archive.flush()
            directory = user_file_dir(arguments["state_dir"], sha256)
            # Hosts of one machine can share a directory.
            with controller_lock(directory):
                is_missing = "missing" in shell(f"{call('test', '-d', directory)} || say missing files").facts
                if is_missing and not self._task.check_mode:
                    with self.copy_on_host(Path(archive.name)) as copy:
                        shell(call("unpack_files", copy, sha256, directory))
        return {"changed": is_missing, "path": directory}
