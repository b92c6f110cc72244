"""ESXi is reached through its API, from the controller itself."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from ansible.errors import AnsibleError

from ...remote.script import Reply, Script
from .vsphere.dispatcher import dispatch

if TYPE_CHECKING:
    from ...actions.base import HostAction


def execute(action: HostAction, host: str, script: Script) -> Reply:
    """The password is read here and nowhere else, so no plan, script, task or process holds it."""
    try:
        password = action.task_vars["hostvars"][host].get("host_esxi_password")
    except AnsibleError:
        # Ansible's own message would quote the line of the inventory.
        return Reply(errors=[f"inventory host {host}, host_esxi_password: Ansible cannot template or decrypt it."])
    if not isinstance(password, str) or not password:
        cause = "set this in the inventory, best with Ansible Vault. One that looks like a number needs quotes."
        return Reply(errors=[f"inventory host {host}, host_esxi_password: {cause}"])
    return dispatch(json.loads(script.text), "".join([password, ""]))
