"""Say which Python on a host can run Ansible's modules."""

from __future__ import annotations

from typing import Any, ClassVar

from ansible import constants
from ansible.module_utils import basic

from ..plugin_utils.actions import PYTHON
from ..plugin_utils.actions.base import HostAction, plain
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.names import TOOLBOX_DIR
from ..plugin_utils.remote.script import Script, call, compose

TIMEOUT = 120
# The values of ansible_python_interpreter that name no interpreter, and leave the choice to Ansible.
DISCOVERY = ("", "auto", "auto_silent", "auto_legacy", "auto_legacy_silent")
# The program that tests a Python. It only looks for the libraries, since importing them takes seconds under emulation.
# Debian's python3-minimal lacks those of the first list.
TEST = f"""
import sys
from importlib.machinery import PathFinder
def has(*names): return all(map(PathFinder.find_spec, names))
if sys.version_info < {getattr(basic, "_PY_MIN", (3, 8))} or not has("ctypes", "http", "json", "zipfile"): sys.exit(1)
print("requests" if has("requests", "urllib3") else "plain")
"""


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "state_dir": {"type": "str", "required": True},
        "require_launcher": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not arguments["state_dir"].startswith("/"):
            raise LabError(f"state_dir must be an absolute path, not '{arguments['state_dir']}'.")
        launcher = f"{arguments['state_dir'].rstrip('/')}/{TOOLBOX_DIR}/python/bin/python3"
        setting = self._setting("INTERPRETER_PYTHON", task_vars) or ""
        named = [] if setting in DISCOVERY else [setting]
        calls = [
            'say machine "$(uname -m)"',
            call("find_host_python", *named, *self._setting("INTERPRETER_PYTHON_FALLBACK", task_vars)),
            call("try_launcher", launcher),
        ]
        facts = self.execute(Script(compose([PYTHON], {"test": TEST}, calls), TIMEOUT)).checked().facts
        host = self.host_name(task_vars)
        if arguments["require_launcher"] and "launcher" not in facts:
            raise LabError(f"The toolbox's Python does not start on {host}: {facts['launcher_error']}")
        is_named = facts.get("candidate") in named
        if named and not is_named:
            self._display.warning(f"On {host}, {setting} cannot run Ansible's modules, so another Python is used.")
        host_python = setting if is_named else facts.get("own", "")
        python = {
            "own": host_python,
            "has_requests": "requests" in facts,
            "is_named": is_named,
            "launcher": facts.get("launcher", ""),
            "setting": setting,
            "in_use": setting if named else host_python,
            "machine": facts["machine"],
        }
        # Ansible's own discovery would take the first that exists, whether or not it runs.
        discovered = (
            {"ansible_facts": {"discovered_interpreter_python": host_python}} if host_python and not named else {}
        )
        return {"python": python, **discovered}

    def _setting(self, name: str, task_vars: dict[str, Any]) -> Any:
        """Return one of Ansible's settings as it applies to this host."""
        return plain(self._templar.template(constants.config.get_config_value(name, variables=task_vars)))
