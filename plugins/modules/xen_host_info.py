# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
module: xen_host_info
short_description: (Internal) Say whether a host runs Xen, and what it lacks for that
description:
  - Fails, naming the cause, if the host cannot boot Xen or the settings cannot work.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - layercost.lab.attributes.info
  - layercost.lab.internal
options:
  dom0_memory:
    description: The memory of dom0, in bytes.
    type: int
    required: true
  dom0_cpus:
    description: The number of dom0's CPUs. V(0) is as many as the machine has.
    type: int
    default: 0
  dom0_pin:
    description: Whether each of dom0's CPUs stays on one of the machine's.
    type: bool
    default: false
  wait:
    description: How many seconds to wait for Xen's services, if the host runs as dom0.
    type: int
    default: 300
"""

EXAMPLES = r"""
- name: See what the host has
  layercost.lab.xen_host_info:
    dom0_memory: 1073741824
  register: found
"""

RETURN = r"""
boot:
  description: What the host runs now, V(xen) or V(linux).
  returned: success
  type: str
options:
  description: The settings, as words for Xen's command line.
  returned: success
  type: list
is_stale:
  description: Whether Xen runs, but was booted with other settings.
  returned: success
  type: bool
missing:
  description: The packages to install.
  returned: success
  type: list
other_workloads:
  description: Other people's containers and virtual machines, if libvirt is still to be installed.
  returned: success
  type: list
unreachable_reason:
  description: Why libvirt's Xen driver does not answer, in dom0. Empty if it does.
  returned: success
  type: str
modes:
  description: The modes of guests that the running Xen can start.
  returned: success
  type: list
"""

import platform
from pathlib import Path
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from ..module_utils._common import other_workloads, processes
from ..module_utils._common.host import HostError, ManagedHost, run_module
from ..module_utils._libvirt.virsh import Virsh
from ..module_utils._xen import dom0 as xen_dom0

MIN_DOM0_MEMORY = 512 << 20


def check_memory(dom0: int, machine: int) -> None:
    """Raise HostError unless dom0's memory is enough for it and leaves enough for guests. Both sizes are in bytes."""
    if not MIN_DOM0_MEMORY <= dom0 <= machine - MIN_DOM0_MEMORY:
        raise HostError(
            f"host_xen_dom0_memory is {dom0 >> 20} MiB, of the machine's {machine >> 20}. "
            f"dom0 needs {MIN_DOM0_MEMORY >> 20} MiB, and must leave as much for guests."
        )


def await_xen(host: ManagedHost, seconds: int) -> dict[str, str]:
    """Wait for Xen's tools to answer, and return the fields of `xl info`."""

    def answers() -> bool:
        try:
            return bool(xen_dom0.xen_info(host))
        except HostError:
            return False

    processes.wait_until(answers, seconds)
    try:
        return xen_dom0.xen_info(host)
    except HostError as error:
        raise HostError(
            f"Xen runs, but its tools do not answer. See `systemctl status xen`; after an upgrade, reboot. {error}"
        ) from None


def libvirt_unreachable_reason(host: ManagedHost) -> str:
    """Why libvirt's Xen driver does not answer, or an empty text if it does."""
    try:
        Virsh(host, xen_dom0.XEN_URI)("version")
    except HostError as error:
        return str(error)
    return ""


def guest_modes(capabilities: list[str]) -> list[str]:
    """The modes of guests that Xen can start, from the words of `virt_caps` in `xl info`."""
    modes = []
    if "hvm" in capabilities:
        modes += ["hvm", "pvh"]
    if "pv" in capabilities:
        modes.append("pv")
    return modes


def run_on_host(host: ManagedHost, params: dict[str, Any]) -> dict[str, Any]:
    xen_dom0.check_machine(platform.machine())
    options = xen_dom0.options_for(params)
    missing = xen_dom0.missing_packages(host)
    others = other_workloads.find(processes.running()) if xen_dom0.LIBVIRT_PACKAGE in missing else []
    found = {"options": options, "missing": missing, "other_workloads": others}
    if not xen_dom0.is_dom0():
        check_memory(params["dom0_memory"], int(Path("/proc/meminfo").read_text().split()[1]) << 10)
        return {**found, "boot": "linux", "is_stale": False, "unreachable_reason": "", "modes": []}
    info = await_xen(host, params["wait"])
    check_memory(params["dom0_memory"], int(info["total_memory"]) << 20)
    return {
        **found,
        "boot": "xen",
        "is_stale": not xen_dom0.has_options(info["xen_commandline"], options),
        "unreachable_reason": libvirt_unreachable_reason(host),
        "modes": guest_modes(info["virt_caps"].split()),
    }


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            "dom0_memory": {"type": "int", "required": True},
            "dom0_cpus": {"type": "int", "default": 0},
            "dom0_pin": {"type": "bool", "default": False},
            "wait": {"type": "int", "default": 300},
        },
        supports_check_mode=True,
    )
    run_module(module, run_on_host)


if __name__ == "__main__":
    main()
