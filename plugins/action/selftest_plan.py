"""Choose the guest that a host is tested with, or say why it cannot be tested now."""

from __future__ import annotations

from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction, host_variables
from ..plugin_utils.engine.hosts.boots import read_boot
from ..plugin_utils.plan.inventory.hosts import Inventory
from ..plugin_utils.providers import has_shell, provider_specs
from ..plugin_utils.providers.boots import host_in_stage
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.remote.script import Unreachable
from ..plugin_utils.selftest.choice import guest_name, guest_variables


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "os": {"type": "str", "default": ""},
        "address": {"type": "str", "default": ""},
        "guest": {"type": "dict", "default": {}},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory = self.inventory(task_vars)
        host = self.lab_host(inventory, self.host_name(task_vars))
        result = {"machine": host.machine}
        if host.in_local_lab:
            return result | {"reason": "It is a namespace of the local lab, which `make run-vm` tests."}
        try:
            booted = host_in_stage(host, run_on_one_host(read_boot(host), self.execute))
        except Unreachable as error:
            return result | {"reason": f"It does not answer: {error}", "is_unreachable": True}
        if not booted.hypervisor:
            title = provider_specs()[host.hypervisors[0].kind].title
            return result | {"reason": f"It has not booted {title}. Run the playbook provision, and boot {title}."}

        name = guest_name(booted, inventory)
        overrides = arguments["guest"]
        variables = guest_variables(booted, inventory, arguments["os"], arguments["address"], overrides)
        # The guest is planned here, so that the planner's errors come before the host is changed.
        groups = {**inventory.groups, "lab_guests": [*inventory.groups.get("lab_guests", []), name]}
        planned = Inventory(groups, lambda each: variables if each == name else host_variables(task_vars, each))
        settings = planned.hosts[name].guest_or_fail
        about = {"kind": settings.hypervisor, "network": settings.network, "system": settings.system}
        chosen = {"guest": name, "domain": settings.domain, "variables": variables, "about": about}
        return result | chosen | {"has_shell": has_shell(booted)}
