"""ESXi, on its own or under vCenter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...common import names
from ...common.user_files import user_path
from ...config.host_variables import HostVariables
from ...config.value import ConfigValue
from ...config.variables import role_defaults
from ...model.plan import Guest, Host, Hypervisor
from ..spec import Boot, Platform, ProviderSpec, read_reserve
from .driver import EsxiDriver

# The guest variables that must keep their defaults under ESXi, each with the reason.
_UNSUPPORTED = {
    "guest_pinning": "ESXi cannot tie each of a guest's CPUs to one of the host's.",
    "guest_nic_rate": "the lab limits no NIC under ESXi. Use a port group that shapes its traffic.",
    "guest_disk_cache": "ESXi never caches a guest's disk.",
    "guest_domain_template": "ESXi has no libvirt domain.",
}


class EsxiSpec(ProviderSpec):
    """Plans guests on the hosts in lab_esxi."""

    name = "esxi"
    title = "ESXi"
    platform = Platform(
        name="vmware",
        title=title,
        images="vmware",
        boots_kernel=False,
        formats_data_disk=False,
        disk_formats=("qcow2", "raw", "vhdx", "vmdk"),
        config_route="guestinfo",
    )
    accelerators = ("vmware",)
    boot = Boot("esxi", title, order=30)
    has_shell = False
    is_reached_by_api = True
    has_dhcp = False
    sampler = None
    python_packages = ("pyvmomi",)
    controller_programs = ("qemu-img", "xorriso")
    passwords = ("host_esxi_password",)
    disk_buses = ("pvscsi",)
    nic_models = ("vmxnet3",)

    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        if variables.values.get("ansible_connection") not in ("local", "ansible.builtin.local"):
            variables.setting("ansible_connection").fail(
                "set this to local. The controller talks to ESXi's API, not its ssh."
            )
        is_checked = variables.setting("host_esxi_validate_certs").boolean()
        if variables.has("host_esxi_ca_file") and not is_checked:
            variables.setting("host_esxi_ca_file").fail("this has no effect while host_esxi_validate_certs is false.")
        options = {
            "address": variables.optional("ansible_host", _server) or variables.name,
            "vcenter": variables.optional("host_esxi_vcenter", _server),
            "port": variables.setting("host_esxi_port").integer(least=1, most=65535),
            "user": variables.setting("host_esxi_user").text(),
            "validate_certs": is_checked,
            "ca_file": variables.optional("host_esxi_ca_file", lambda setting: str(user_path(setting.text()))),
            "datastore": variables.setting("host_esxi_datastore").text(),
        }
        return Hypervisor(
            kind=self.name,
            uri=f"https://{options['vcenter'] or options['address']}:{options['port']}/sdk",
            network="bridge",
            bridge=variables.setting("host_esxi_port_group").text(),
            subnet="",
            allow_emulation=False,
            memory_reserve=read_reserve(variables),
            options=options,
        )

    def changes(self, host: Host) -> Iterator[str]:
        hypervisor = host.hypervisor_or_fail
        options = hypervisor.options
        unchecked = "" if options["validate_certs"] else ", and does not check its certificate"
        yield f"Logs in to {hypervisor.uri} as {options['user']}{unchecked}."
        yield (
            f"Adds a directory {names.POOL_DIR}-* to the datastore {options['datastore']}, and puts the guests on the "
            f"port group {hypervisor.bridge}."
        )

    def system_device(self, guest: Guest) -> str:
        return "/dev/sda"

    def adapt(self, guest: Guest, variables: HostVariables, hypervisor: Hypervisor) -> Guest:
        for variable, cause in _UNSUPPORTED.items():
            if variables.has(variable) and variables.values[variable] != role_defaults("guest")[variable]:
                variables.setting(variable).fail(cause)
        # The user cannot choose the last two. They are recorded so that a change by hand is noticed.
        options = {
            "datastore": hypervisor.options["datastore"],
            "port_group": hypervisor.bridge,
            "is_memory_reserved": True,
            "is_limited": False,
        }
        return replace(guest, options=options)

    def driver(self, host: Host) -> EsxiDriver:
        return EsxiDriver(host)


def _server(setting: ConfigValue) -> str:
    """Return a setting as the host name or IPv4 address of a server."""
    # The value is not repeated, since a URL may hold a password.
    if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*", setting.text(), re.ASCII):
        setting.fail("give a host name or an IPv4 address, with no scheme. The port is host_esxi_port.")
    return setting.text()


SPEC = EsxiSpec()
