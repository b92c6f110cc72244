"""Guests under Hyper-V. The dispatcher is in powershell/, and goes to the host with each request."""

from __future__ import annotations

import base64
import ipaddress
import json
import ntpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ...common import names
from ...model.plan import Host, Hypervisor
from ...model.problems import Problem
from ...remote.script import Script
from ...remote.steps import Step, Steps
from ..base import TIMEOUT, HostState
from ..rpc import RpcProvider
from .transport import execute

SCRIPTS = Path(__file__).with_name("powershell")
# The bytes of memory that Windows needs beyond the default reserve, which suits Linux.
WINDOWS_MEMORY = 2 << 30
# The build number of Windows Server 2016.
SERVER_2016 = 14393


class HyperVDriver(RpcProvider):
    """The driver of a Hyper-V host. Each request is a PowerShell script."""

    def script(self, request: dict[str, Any], timeout: float) -> Script:
        return _script(self.host.hypervisor_or_fail, request, timeout)

    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        """Return the host's state. Unless the user has set a reserve, its memory leaves out WINDOWS_MEMORY."""
        state = yield from super().inspect(domains)
        is_reserve_given = self.host.hypervisor_or_fail.memory_reserve is not None
        return state if is_reserve_given else replace(state, memory=state.memory - WINDOWS_MEMORY)

    def provisioning_problems(self, guests: Sequence[Host], may_reboot: bool) -> Steps[list[Problem]]:
        name, hypervisor = self.host.name, self.host.hypervisor_or_fail
        reply = yield Step(name, task_script(hypervisor, "look_at_host", {}, check_mode=True))
        found = json.loads(reply.checked().text("result"))
        if problem := windows_problem(name, found):
            return [problem]
        if found["needs_feature"] or found["needs_reboot"]:
            cause = "Hyper-V is not installed yet, or waits for a reboot."
            remedy = "Set layercost_allow_reboot, or install it and reboot yourself."
            return [] if may_reboot else [Problem(name, "virtualization", cause, remedy)]
        if found["unreachable_reason"]:
            cause = f"Hyper-V is installed, but does not run: {found['unreachable_reason']}"
            remedy = "Turn on virtualization in the firmware, run `bcdedit /set hypervisorlaunchtype auto`, and reboot."
            return [Problem(name, "virtualization", cause, remedy)]
        reply = yield Step(name, task_script(hypervisor, "provide_host", network_of(hypervisor), check_mode=True))
        return [
            Problem.of_error(name, "disk" if "local volume" in error else "network", error) for error in reply.errors
        ]

    def paths(self, domain: str) -> dict[str, str]:
        pool = pool_of(self.host.hypervisor_or_fail)
        directory = ntpath.join(pool, domain)
        return {"directory": directory, "images": ntpath.join(pool, "images"), "seed": f"{directory}\\seed.iso"}


def windows_problem(host: str, found: Mapping[str, Any]) -> Problem | None:
    """Return why the lab cannot use a host's Windows, given the result of the call look_at_host."""
    if found["build"] < SERVER_2016:
        return Problem(host, "software", f"{host} runs {found['os']}.", "The lab needs Windows Server 2016 or later.")
    if found["unreachable_reason"] and not found["is_server"]:
        cause = f"Hyper-V does not run on {host}: {found['unreachable_reason']}"
        remedy = (
            f"The lab installs it only on Windows Server. On {found['os']}, turn the feature on yourself, and reboot."
        )
        return Problem(host, "virtualization", cause, remedy)
    return None


def pool_of(hypervisor: Hypervisor) -> str:
    """Return the host's directory for the guests and their images."""
    return ntpath.join(hypervisor.options["data_dir"], names.POOL_DIR)


def task_script(hypervisor: Hypervisor, name: str, settings: Mapping[str, Any], check_mode: bool) -> Script:
    """Return the script for a role's task that makes one call. Its reply has the file `result`, a JSON object."""
    calls = [{"name": name, "arguments": [settings], "is_cleanup": False}]
    return _script(hypervisor, {"variables": {"check_mode": check_mode}, "calls": calls}, TIMEOUT)


def network_of(hypervisor: Hypervisor) -> dict[str, Any]:
    """Return the settings of the guests' network, as the PowerShell functions take them."""
    subnet = ipaddress.IPv4Network(hypervisor.subnet)
    return {
        "has_nat": hypervisor.network == "nat",
        "owners_switch": hypervisor.bridge,
        "adapter": hypervisor.options["adapter"],
        "subnet": str(subnet),
        "gateway": str(subnet[1]),
        "prefix_length": subnet.prefixlen,
    }


def machine_of(settings: Mapping[str, Any], blueprint: Mapping[str, Any]) -> dict[str, Any]:
    """Return the desired settings of a virtual machine, as the PowerShell functions take them.

    `settings` are those of the plan's Guest, with the sizes filled in.
    """
    notes = {
        "system": settings["system"],
        "release": blueprint["release"],
        "image": blueprint["disk"]["sha256"],
        "address": settings["address"],
    }
    return {
        **{name: settings[name] for name in ("domain", "cpus", "memory", "mac", "address")},
        **{name: settings["options"][name] for name in ("switch", "ssh_port")},
        "generation": 2 if blueprint["firmware"] == "uefi" else 1,
        "secure_boot": blueprint["secure_boot"],
        "has_seed": blueprint["seed"] is not None,
        "kvp": [{"name": name, "data": data} for name, data in blueprint["kvp"].items()],
        "notes": [f"{name}: {value}" for name, value in notes.items()],
    }


def _script(hypervisor: Hypervisor, request: Mapping[str, Any], timeout: float) -> Script:
    """Return the script for a request: all files in powershell/, and the call of their dispatcher."""
    constants = {"pool": pool_of(hypervisor), "title": names.DOMAIN_TITLE, "network": names.GUEST_NETWORK}
    variables = {"owner": "", "check_mode": False, "label": names.OWNER_LABEL, **constants, **request["variables"]}
    # The request is sent as base64, so that nothing in it can end the string or be read as code.
    encoded = base64.b64encode(json.dumps({**request, "variables": variables}).encode()).decode()
    return Script(f"{_library()}\nInvoke-Request '{encoded}'\n", timeout, transport=execute)


@cache
def _library() -> str:
    return "\n".join(path.read_text() for path in sorted(SCRIPTS.glob("*.ps1")))
