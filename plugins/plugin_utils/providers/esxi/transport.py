"""Sending a request to ESXi. The controller calls the host's API itself, so Ansible's connection is not used."""

from __future__ import annotations

import json
from importlib import import_module

from ...common.errors import LabError
from ...remote.channel import Channel
from ...remote.script import Reply, Script


def execute(channel: Channel, script: Script) -> Reply:
    """Run a request. The password is read here and nowhere else, so no plan, script, task or process holds it."""
    try:
        password = channel.secret("host_esxi_password")
    except LabError as error:
        return Reply(errors=[str(error)])
    if not isinstance(password, str) or not password:
        cause = "set this in the inventory, best with Ansible Vault. One that looks like a number needs quotes."
        return Reply(errors=[f"inventory host {channel.host}, host_esxi_password: {cause}"])
    # Imported only now: every playbook loads this provider, and pyvmomi is slow to import.
    dispatcher = import_module(".vsphere.dispatcher", __package__)
    reply: Reply = dispatcher.dispatch(json.loads(script.text), password)
    return reply
