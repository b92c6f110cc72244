"""Hyper-V, on Windows Server 2016 and later."""

from __future__ import annotations

import ipaddress
import ntpath
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...common import names
from ...config.guest_systems import catalogue
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...config.variables import role_defaults
from ...model.plan import Guest, Host, Hypervisor
from ..spec import Boot, Platform, ProviderSpec, read_reserve, read_subnet
from .driver import HyperVDriver

DATA_DIR = r"C:\ProgramData\layercost"
MEMORY_STEP = 2 << 20
_NO_KERNEL = "Hyper-V boots a guest only from its disk. Give an image that has a boot loader."
# Each variable that must keep its default, and why.
_UNSUPPORTED = {
    "guest_kernel": _NO_KERNEL,
    "guest_initrd": _NO_KERNEL,
    "guest_kernel_args": _NO_KERNEL,
    "guest_pinning": "Hyper-V's cmdlets cannot pin a guest's CPUs. Set guest_cpus instead.",
    "guest_nic_rate": "Hyper-V has no limit for each direction, so the guest would not compare. Remove this.",
    "guest_disk_cache": "Hyper-V does not cache a guest's disk. Remove this.",
    "guest_domain_template": "this is for libvirt, which Hyper-V does not use. Remove it.",
}


class HyperVSpec(ProviderSpec):
    """Plans guests on the hosts in lab_hyperv."""

    name = "hyperv"
    title = "Hyper-V"
    platform = Platform(
        name="hyperv",
        title=title,
        images="hyperv",
        boots_kernel=False,
        formats_data_disk=False,
        disk_formats=("qcow2", "raw", "vhdx", "vmdk"),
        config_route="kvp",
    )
    accelerators = ("hyperv",)
    boot = Boot("windows", "Windows", order=20)
    has_shell = False
    has_dhcp = False
    sampler = "hyperv"
    collections = ("ansible.windows",)
    controller_programs = ("qemu-img", "xorriso")
    disk_buses = ("scsi",)
    nic_models = ("netvsc",)

    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        network = variables.setting("host_hyperv_network").one_of(("nat", "bridge"), "network")
        switch = variables.optional("host_hyperv_switch", ConfigValue.text)
        adapter = variables.optional("host_hyperv_adapter", ConfigValue.text)
        if network == "bridge" and bool(switch) == bool(adapter):
            variables.setting("host_hyperv_network").fail(
                "bridge needs one of host_hyperv_switch, an external switch that the host has, and "
                "host_hyperv_adapter, the network adapter to make one on."
            )
        if network == "nat" and (switch or adapter):
            variables.setting(f"host_hyperv_{'switch' if switch else 'adapter'}").fail(
                "this is only for host_hyperv_network: bridge."
            )
        data_dir = variables.optional("layercost_data_dir", _directory) or DATA_DIR
        options: dict[str, Any] = {"data_dir": data_dir, "adapter": adapter}
        if network == "nat":
            first_port = variables.setting("host_hyperv_first_port").integer(least=1024, most=65535 - 255)
            options |= {"address": _address(variables), "first_port": first_port}
        subnet = read_subnet(variables.setting("host_hyperv_subnet"))
        return Hypervisor(self.name, "", network, switch, subnet, False, read_reserve(variables), options)

    def adapt(self, guest: Guest, variables: HostVariables, hypervisor: Hypervisor) -> Guest:
        for variable, cause in _UNSUPPORTED.items():
            if variables.has(variable) and variables.values[variable] != role_defaults("guest")[variable]:
                variables.setting(variable).fail(cause)
        last_byte = ipaddress.IPv4Address(guest.address).packed[-1]
        return replace(
            guest,
            memory=guest.memory and -(-guest.memory // MEMORY_STEP) * MEMORY_STEP,
            # Hyper-V has one way to allocate a disk in advance.
            preallocation="full",
            # These are read back like any setting, so a change by hand is noticed before a trial.
            options={
                "switch": hypervisor.bridge or names.GUEST_NETWORK,
                "ssh_port": hypervisor.options["first_port"] + last_byte if guest.network == "nat" else None,
                "cpu_limit_pct": 100,
                "has_dynamic_memory": False,
                "has_time_sync": False,
            },
        )

    def check_system(self, guest: Guest, variables: HostVariables) -> None:
        is_generation_1 = catalogue()[guest.system].get("firmware", {}).get(self.platform.name) != "uefi"
        if is_generation_1 and (guest.cpus or 0) > self.most_cpus:
            variables.setting("guest_cpus").fail(
                f"{guest.system} boots as a virtual machine of generation 1, which has at most {self.most_cpus} CPUs."
            )

    def changes(self, host: Host) -> Iterator[str]:
        hypervisor = host.hypervisor_or_fail
        options = hypervisor.options
        yield "Installs Hyper-V if it is missing, which needs a reboot (layercost_allow_reboot)."
        yield f"Keeps the guests and their images in {ntpath.join(options['data_dir'], names.POOL_DIR)}."
        if hypervisor.bridge:
            yield f"Connects the guests to its switch {hypervisor.bridge}."
        elif options["adapter"]:
            yield f"Makes an external switch on {options['adapter']}, which interrupts that adapter for some seconds."
        else:
            yield (
                f"Makes an internal switch with NAT ({hypervisor.subnet}), and opens one port from "
                f"{options['first_port']} on for each guest's ssh."
            )

    def system_device(self, guest: Guest) -> str:
        return "/dev/sda"

    def remote_client_remedy(self, host: str) -> str:
        return f"Set host_hyperv_network to bridge on {host}"

    def driver(self, host: Host) -> HyperVDriver:
        return HyperVDriver(host)


def _directory(setting: ConfigValue) -> str:
    """Return a setting as an absolute Windows path."""
    path = ntpath.normpath(setting.text())
    if not re.match(r"[A-Za-z]:\\", path):
        setting.fail(f"'{setting.value}' is no path on a drive of Windows. Give this host its own, such as D:\\bench.")
    # Windows forbids most of these characters in a path. Also, cmdlets read brackets and backticks as a pattern,
    # and modules expand %NAME%.
    if found := re.search(r'[<>:"|?*\[\]`%]', path[2:]):
        setting.fail(f"'{setting.value}' holds {found[0]}, which the lab cannot use in a path on Windows.")
    return path


def _address(variables: HostVariables) -> str:
    """Return the host's name or address, at which the controller reaches the ssh ports that its NAT forwards."""
    address = (
        variables.optional("host_hyperv_address", ConfigValue.text)
        or variables.optional("ansible_host", ConfigValue.text)
        or variables.name
    )
    if not re.fullmatch(r"\w[\w.-]*", address, re.ASCII):
        variables.setting("host_hyperv_address").fail(
            f"the host's NAT forwards ssh to its guests, and '{address}' is not the host's name or IPv4 address."
        )
    return address


SPEC = HyperVSpec()
