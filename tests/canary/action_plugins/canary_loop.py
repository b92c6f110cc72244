"""An action that is built as the engine's are, and returns what it saw of Ansible. test_canary.py judges that."""

import os
from pathlib import Path

from ansible_collections.layercost.lab.plugins.plugin_utils.actions.base import (
    LoopAction,
    host_variables,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.actions.shared_state import controller_scratch
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Script, call
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.steps import Step

# test_canary.py gives each host a fake sudo, which sets this variable.
SAY_HOST = 'echo "@host $CANARY_HOST"; echo @done'


def types_in(value):
    """Returns the names of the types of a value and of all that it holds."""
    parts = []
    if isinstance(value, dict):
        parts = [*value, *value.values()]
    elif isinstance(value, list):
        parts = value
    return {type(value).__name__}.union(*map(types_in, parts))


class ActionModule(LoopAction):
    ARGUMENTS = {"route": {"type": "list", "elements": "str", "required": True}}  # noqa: RUF012

    def make_driver(self, arguments, task_vars):
        return self.drive(self.work(arguments["route"], task_vars))

    def work(self, route, task_vars):
        """Copies files to the first host, and then runs a script on each host of the route."""
        seen = self.copy_files()
        seen |= {"hosts": [], "workers": [], "playbook": os.getppid()}
        for host in route:
            reply = yield Step(host, Script(SAY_HOST, 60, is_fresh=True))
            seen["hosts"].append(reply.facts["host"])
            seen["workers"].append(os.getpid())

        value = host_variables(task_vars, route[-1])["guest_dns"]
        seen |= {"variable": value, "types": sorted(types_in(value))}
        scratch = controller_scratch("canary")
        seen |= {"scratch": str(scratch), "scratch_existed": scratch.exists()}
        scratch.touch()
        has_plugin = self._shared_loader_obj.action_loader.has_plugin
        seen["has_plugin"] = [has_plugin("layercost.lab.step"), has_plugin("layercost.lab.absent")]
        return {"seen": seen}

    def copy_files(self):
        """Uses both ways to get a file to a host, and says whether each copy arrived and was removed again."""
        with self.copy_on_host(Path(__file__)) as copy:
            arrived = Path(copy).read_bytes() == Path(__file__).read_bytes()
        script = self._upload_script("echo uploaded")
        printed = self._low_level_execute_command(call("sh", script))["stdout"].strip()
        left = [path for path in (copy, script) if Path(path).parent.exists()]
        return {"copy_arrived": arrived, "upload_printed": printed, "left": left}
