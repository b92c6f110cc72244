"""Sample a machine once, as a trial would."""

from __future__ import annotations

from functools import partial
from typing import Any, ClassVar

from ..plugin_utils.actions.base import HostAction, plain, secret_reader
from ..plugin_utils.common.errors import LabError
from ..plugin_utils.engine.hosts import monitor_probe
from ..plugin_utils.plan.inventory.hosts import lab_hosts
from ..plugin_utils.providers import has_shell
from ..plugin_utils.remote.driver import run_on_one_host


class ActionModule(HostAction):
    ARGUMENTS: ClassVar = {"look_only": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        name, groups = self.host_name(task_vars), plain(task_vars["groups"])
        if name not in lab_hosts(groups):
            groups["lab_metal"] = [*groups.get("lab_metal", []), name]
        inventory = self.inventory(task_vars, groups)
        host, monitor = inventory.hosts[name], inventory.monitor(name)
        if host.lease_host != name:
            raise LabError(f"{name} is a guest. Sample the machine beneath it, {host.lease_host}.")
        found = run_on_one_host(monitor_probe.find_tools(host), self.execute)
        result = {
            "lacks_toolbox": has_shell(host) and not found.toolbox,
            "lacks_ipmitool": monitor.bmc == "host" and not found.has_ipmitool,
        }
        if arguments["look_only"] or self._task.check_mode:
            return result
        variable = partial(secret_reader(task_vars, self._templar), name)
        usage = run_on_one_host(monitor_probe.sample(host, monitor, found, variable), self.execute)
        metrics = {metric["metric"]: metric["value"] for metric in usage.metrics}
        for metric, watts in metrics.items():
            if metric.startswith("host_power_"):
                self.show(f"{name} draws {watts:.1f} W by {metric.removeprefix('host_power_')}.")
        for source, is_named in (("wall", monitor.meter), ("bmc", monitor.bmc)):
            if is_named and source in usage.missing:
                self._display.warning(f"The power of {name} by {source} is not measured. {usage.missing[source]}")
        return result | {"metrics": metrics, "not_measured": usage.missing}
