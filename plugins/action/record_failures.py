"""Record in a run why each host that has failed in the playbook takes no part, so that the report can say so."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.actions.base import LabAction, plain, secrets_of
from ..plugin_utils.common.task_failures import cause_of, scrubbed
from ..plugin_utils.engine.hosts.readiness import record_refusal
from ..plugin_utils.model.run_directory import RunDirectory

LONGEST_CAUSE = 800


class ActionModule(LabAction):
    ARGUMENTS: ClassVar = {
        "run": {"type": "str", "required": True},
        "hosts": {"type": "list", "elements": "str", "required": True},
    }
    _supports_check_mode = False

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        run = RunDirectory(Path(arguments["run"]))
        for name in arguments["hosts"]:
            if name not in task_vars["ansible_play_hosts"]:
                variables = task_vars["hostvars"][name]
                cause = scrubbed(_cause(variables), list(secrets_of(variables)))
                record_refusal(run, name, textwrap.shorten(cause, LONGEST_CAUSE, placeholder=" ..."))
        return {}


def _cause(variables: Mapping[str, Any]) -> str:
    """Return why a host has left the playbook. Ansible lets no task see the error of one that is unreachable."""
    # The role guest has cleaned up after its own failure, and has then failed with a general message.
    if failure := plain(variables.get("guest_failure") or variables.get("__experiment_failure")):
        task, __, output = cause_of(failure).partition("\n")
        return f"Provisioning failed at '{task.removeprefix('Task: ')}': {output}"
    if silence := variables.get("experiment_hardware", {}).get("cause"):
        return f"It does not answer: {silence}"
    return "Ansible lost its connection to it, or a task failed there. The playbook's output has the error."
