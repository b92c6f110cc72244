"""Return the settings that a guest should have, and its present state on its host."""

from __future__ import annotations

from dataclasses import asdict, replace
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.config.roles import roles_having
from ..plugin_utils.guests.capacity import HostCapacity, differences
from ..plugin_utils.model.guest_layout import layout_of
from ..plugin_utils.plan.inventory.guests import system_of
from ..plugin_utils.providers import provider_for, provider_specs
from ..plugin_utils.remote.driver import run_on_one_host
from ..plugin_utils.runtimes import runtime_specs


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {
        "among": {"type": "list", "elements": "str", "default": []},
        "together": {"type": "list", "elements": "list", "default": []},
        "least_disk_size": {"type": "int", "default": 0},
        "most_cpus": {"type": "int", "default": 0},
        "needed_memory": {"type": "int", "default": 0},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        inventory, guest, host = self.guest_inventory(task_vars)
        domain, provider = guest.guest_or_fail.domain, provider_for(host)
        state = run_on_one_host(provider.inspect([domain]), self.execute)
        if domain in state.foreign:
            raise LabError(f"{host.name} has a domain {domain} that the lab did not make. Rename it, or {guest.name}.")
        if state.unreachable_reason and not self._task.check_mode:
            raise LabError(f"The hypervisor of {host.name} does not answer: {state.unreachable_reason}")

        named = {guest.name, *arguments["among"]}
        siblings = [other for other in inventory.guests_of(host) if other.name in named]
        host_capacity = HostCapacity(host, siblings, state)
        bounds = {name: arguments[name] for name in ("most_cpus", "needed_memory") if arguments[name]}
        unsized = {other.name: replace(other.guest_or_fail, **bounds) for other in siblings}
        sized = host_capacity.completed(unsized, arguments["together"])
        # A wave is a group of guests that fit in the host's memory together, and are provisioned at the same time.
        waves = host_capacity.capacity.waves({name: settings.memory or 0 for name, settings in sized.items()})
        wave_number, wave = next((wave_number, wave) for wave_number, wave in enumerate(waves) if guest.name in wave)
        found = host_capacity.state_of(guest)
        system = system_of(guest.guest_or_fail)
        planned = sized[guest.name]
        spec = provider_specs()[guest.guest_or_fail.hypervisor]
        settings = replace(planned, disk_size=max(planned.disk_size, arguments["least_disk_size"]))
        power = state.states.get(domain, "absent")
        return {
            "settings": asdict(settings),
            "layout": asdict(layout_of(settings, state.cores)),
            "host_cpu_flags": state.cpu_flags,
            "system": asdict(system),
            "runtime_roles": roles_having("lab_guest", (runtime.role for runtime in runtime_specs().values())),
            "platform": spec.platform.name,
            "system_device": spec.system_device(settings),
            "architecture": state.architecture,
            # Users' own domain templates read it under this name.
            "places": provider.paths(domain),
            "wave": wave_number,
            "beside": wave,
            "power": "paused" if power == "saved" and not provider.can_pause else power,
            "differences": sorted(differences(settings, found)) if found else [],
            **{name: getattr(found, name, None) for name in ("creation_hash", "definition", "contents")},
        }
