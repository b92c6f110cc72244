"""Reads inventories as the playbooks do, in one process, since starting Ansible takes a second each time.

Its standard input is JSON with the sources of each case. It prints each case's error, or its guests and groups.
"""

import json
import sys

from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.vars.hostvars import HostVars
from ansible.vars.manager import VariableManager


def read(sources):
    # The collection can be imported only once Ansible's loader is in place.
    from ansible_collections.layercost.lab.plugins.plugin_utils.actions.base import LabAction
    from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError

    loader = DataLoader()
    manager = InventoryManager(loader, sources)
    hostvars = HostVars(manager, VariableManager(loader, manager), loader)
    task_vars = {"hostvars": hostvars, "groups": manager.get_groups_dict(), "ansible_inventory_sources": sources}
    try:
        hosts = LabAction.inventory(None, task_vars).hosts
    except LabError as error:
        return {"error": str(error)}
    guests = {
        name: {"cpus": host.guest.cpus, "address": host.address, "note": hostvars[name].get("note")}
        for name, host in hosts.items()
        if host.guest
    }
    return {"guests": guests, "groups": task_vars["groups"]}


if __name__ == "__main__":
    init_plugin_loader()
    json.dump({case: read(sources) for case, sources in json.load(sys.stdin).items()}, sys.stdout)
