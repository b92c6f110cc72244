"""Remove one of the lab's guests from a host, or all of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.common.prose import listed
from ..plugin_utils.common.user_files import user_path
from ..plugin_utils.engine.leases import LeaseOwner, lease_holder
from ..plugin_utils.guests.access import Keyring
from ..plugin_utils.guests.boot import domains
from ..plugin_utils.providers import provider_for
from ..plugin_utils.providers.boots import host_under
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.remote.script import Unreachable
from ..plugin_utils.remote.steps import Steps


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "all": {"type": "bool", "default": False},
        "unfinished": {"type": "list", "elements": "str"},
        "hypervisor": {"type": "str"},
        "ssh_dir": {"type": "str"},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if arguments["unfinished"] is not None:
            return self._remove_unfinished(arguments["unfinished"], task_vars)
        if arguments["all"]:
            inventory = self.inventory(task_vars)
            host = self.lab_host(inventory, self.host_name(task_vars))
            host = host_under(host, arguments["hypervisor"]) if arguments["hypervisor"] else host
            named = domains(inventory.guests_of(host))
        else:
            __, guest, host = self.guest_inventory(task_vars)
            named = [guest.guest_or_fail.domain]
        provider = provider_for(host)
        state = run_on_one_host(provider.inspect(), self.execute)
        # Another inventory may share the host. A guest is this inventory's if it has files in the pool, or is named.
        present = [name for name in state.with_files if arguments["all"] or name in named]
        present += [name for name in named if name in state.states and name not in present]
        # A private daemon keeps its domains beside their disks, and the local lab removes both.
        if state.unreachable_reason and present and not (host.netns and arguments["all"]):
            raise LabError(
                f"The hypervisor of {host.name} does not answer, so its guests stay: {state.unreachable_reason}"
            )
        if not self._task.check_mode:
            self._remove_each(present, provider.discard if state.unreachable_reason else provider.remove)
            if arguments["ssh_dir"]:
                for domain in {*present, *named}:
                    Keyring(user_path(arguments["ssh_dir"])).forget(host.name, domain)
        return {"changed": bool(present), "removed": present}

    def _remove_unfinished(self, names: list[str], task_vars: dict[str, Any]) -> dict[str, Any]:
        """Remove those of the named guests that are on the task's host, and have no checkpoint.

        If another run holds the host's lease, they stay.
        """
        inventory = self.inventory(task_vars)
        host = self.lab_host(inventory, self.host_name(task_vars))
        named = domains(guest for guest in inventory.guests_of(host) if guest.name in names)
        provider = provider_for(host)
        state = run_on_one_host(provider.inspect(named), self.execute)
        finished = [domain for domain, found in state.details.items() if found.contents is not None]
        unfinished = [domain for domain in named if domain in state.with_files and domain not in finished]
        if unfinished and not self._task.check_mode:
            if holder := run_on_one_host(lease_holder(host, LeaseOwner.of_playbook("provision")), self.execute):
                self._display.warning(
                    f"The run {holder.run} has {host.name} now, and may still be making {listed(unfinished)}. "
                    "So nothing is removed."
                )
                return {"changed": False, "removed": []}
            self._remove_each(unfinished, provider.remove)
            for domain in unfinished:
                self._display.warning(f"{domain} was not provisioned to its end, and is removed from {host.name}.")
        return {"changed": bool(unfinished), "removed": unfinished}

    def _remove_each(self, guests: list[str], removal: Callable[[str], Steps[Any]]) -> None:
        """Remove every guest that can be removed, since each may cost money. Then raise LabError for the others."""
        causes = []
        for domain in guests:
            try:
                run_on_one_host(removal(domain), self.execute)
            except Unreachable:
                raise
            except LabError as error:
                causes.append(str(error))
        if causes:
            raise LabError("\n".join(causes))
