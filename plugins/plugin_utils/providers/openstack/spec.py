"""OpenStack. A host in lab_openstack stands for one compute node of the cloud, which all of its guests share."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterator
from dataclasses import replace

from ...config.host_variables import HostVariables, read_address
from ...config.value import ConfigValue
from ...config.variables import role_defaults
from ...model.flags import Flag, FlagType
from ...model.manifest import Environment
from ...model.plan import UNKNOWN, Guest, Host, Hypervisor, guests_on
from ..spec import Platform, ProviderSpec, WholeLab
from .driver import OpenStackDriver

SHARED_NODE = FlagType(
    "shared_node",
    "The guests ran in a cloud, which may put other projects' servers on their compute node at any time. The lab "
    "cannot see that load. Ask the cloud's operator to keep the node free.",
)
_BY_THE_CLOUD = "the cloud decides that. Choose a flavour that has what you want, in host_openstack_flavors."
# The guest variables that must keep their defaults in a cloud, each with the reason.
_UNSUPPORTED = {
    "guest_pinning": _BY_THE_CLOUD,
    "guest_tuning": _BY_THE_CLOUD,
    "guest_nic_rate": _BY_THE_CLOUD,
    "guest_disk_cache": _BY_THE_CLOUD,
    "guest_preallocation": _BY_THE_CLOUD,
    "guest_system_disk_size": "a guest in a cloud has one disk, its flavour's. guest_disk_size says what it must hold.",
    "guest_gateway": "the guest gets that from its subnet in the cloud.",
    "guest_dns": "the guest gets that from its subnet in the cloud.",
    "guest_domain_template": "Nova writes the guest's domain.",
}


class OpenStackSpec(ProviderSpec):
    """Plans guests on the hosts in lab_openstack."""

    name = "openstack"
    title = "OpenStack"
    platform = Platform(
        name="openstack",
        title=title,
        images="openstack",
        boots_kernel=False,
        formats_data_disk=False,
        disk_formats=("qcow2", "raw"),
        config_route="config_drive",
        is_cloud=True,
    )
    accelerators = ("kvm", "qemu")
    has_shell = False
    is_reached_by_api = True
    sampler = None
    # These run on a compute node, which is monitored if it is in lab_metal.
    helper_programs = ("nova-", "neutron-", "privsep-", "ovs", "ovn")
    collections = ("community.general", "openstack.cloud")
    # Later ones work only with openstack.cloud 2.6, which the role checks.
    python_packages = ("openstacksdk>=4.1,<4.15",)
    disk_buses = ("virtio",)
    nic_models = ("virtio",)
    address_advice = "a guest in a cloud needs this: a free address of host_openstack_network, such as 192.0.2.21."
    flags = (SHARED_NODE,)

    def read_host(self, variables: HostVariables, netns: str | None) -> Hypervisor:
        if variables.values.get("ansible_connection") not in ("local", "ansible.builtin.local"):
            variables.setting("ansible_connection").fail("set this to local. The controller talks to the cloud's API.")
        # The name is part of each mark, and those have limits of length.
        if not re.fullmatch(r"[A-Za-z0-9_.-]{1,50}", variables.name):
            variables.setting("inventory_hostname").fail(
                "name a host in lab_openstack with up to 50 letters, digits, '.', '-' and '_'."
            )
        for variable, meaning in (
            ("host_openstack_cloud", "the name of the cloud in your clouds.yaml"),
            ("host_openstack_network", "the name or id of your project's network for the guests"),
        ):
            if not variables.has(variable):
                variables.setting(variable).fail(f"set this to {meaning}.")
        if variables.has("layercost_memory_reserve"):
            variables.setting("layercost_memory_reserve").fail("the cloud decides what its compute nodes keep.")
        cloud = variables.setting("host_openstack_cloud")
        # The value is not repeated, since the mapping that openstack.cloud's modules take instead holds a password.
        if not isinstance(cloud.value, str):
            cloud.fail("give the name of an entry in clouds.yaml, as text.")
        options = {
            "cloud": cloud.text(),
            "flavors": variables.optional("host_openstack_flavors", _texts) or [],
            "zone": variables.optional("host_openstack_zone", ConfigValue.text),
            "node": variables.optional("host_openstack_node", ConfigValue.text),
            "architecture": variables.setting("host_openstack_architecture").one_of(("x86_64", "aarch64")),
            "floating_ips": variables.optional("host_openstack_floating_ips", _floating_ips) or {},
            "admit": variables.optional("host_openstack_admit", _networks) or [],
        }
        return Hypervisor(
            kind=self.name,
            uri=f"clouds.yaml#{options['cloud']}",
            network="bridge",
            bridge=variables.setting("host_openstack_network").text(),
            subnet="",
            allow_emulation=variables.setting("host_openstack_allow_emulation").boolean(),
            memory_reserve=None,
            options=options,
        )

    def join_lab(self, host: Host, variables: HostVariables, lab: WholeLab) -> Host:
        hypervisor = host.hypervisor_or_fail
        guests = guests_on(host.name, lab.hosts.values())
        if variables.has("host_openstack_floating_ips"):
            # This refuses a misspelt name. The setting may be a group's, so it can name other hosts' guests.
            variables.setting("host_openstack_floating_ips").fields(valid=lab.hosts)
        _check_apart_from_named_nodes(host, variables, lab)
        options = hypervisor.options | {
            # A server can be in one group only. A guest that is alone needs no affinity, and so can be kept apart.
            "policy": "anti-affinity" if len(guests) == 1 else "affinity",
            "guest_routes": [guest.guest_or_fail.options["ssh_address"] or guest.address for guest in guests],
            "lab_addresses": lab.addresses,
            "pod_subnets": lab.pod_subnets,
        }
        hypervisor = replace(hypervisor, options=options)
        return replace(host, hypervisor=hypervisor, hypervisors=(hypervisor,), metal_host=_metal(host, variables, lab))

    def changes(self, host: Host) -> Iterator[str]:
        hypervisor = host.hypervisor_or_fail
        options = hypervisor.options
        yield f"Logs in to the cloud {options['cloud']} of your clouds.yaml."
        admitted = ", ".join(["the controller", "the lab's hosts", *options["pod_subnets"], *options["admit"]])
        yield f"Makes a server group ({options['policy']}), and a security group that admits only: {admitted}."
        where = f"on the compute node {options['node']}" if options["node"] else "on one compute node"
        yield (
            f"Makes for each guest a server {where}, a port in the network {hypervisor.bridge}, and two images. "
            "They may cost money until `teardown`, also while the guests are paused."
        )

    def makes_guests_last(self, host: Host) -> bool:
        """Only a guest that is alone can get a second try, if Nova puts it on the node of another host's guests."""
        return bool(host.hypervisor_or_fail.options["policy"] == "anti-affinity")

    def system_device(self, guest: Guest) -> str:
        return "/dev/vda"

    def adapt(self, guest: Guest, variables: HostVariables, hypervisor: Hypervisor) -> Guest:
        for variable, cause in _UNSUPPORTED.items():
            if variables.has(variable) and variables.values[variable] != role_defaults("guest")[variable]:
                variables.setting(variable).fail(cause)
        for variable, size in (("guest_cpus", guest.cpus), ("guest_memory", guest.memory)):
            if not size:
                variables.setting(variable).fail("a guest in a cloud needs this. It gets the flavour of that size.")
        if guest.prefix_length:
            variables.setting("guest_address").fail("leave the prefix out. The guest gets it from its subnet.")
        options = {
            "ssh_address": hypervisor.options["floating_ips"].get(variables.name),
            # The user cannot choose this. It is recorded so that a guest which the cloud has moved is noticed.
            "is_in_place": True,
        }
        return replace(guest, preallocation=UNKNOWN, disk_cache=UNKNOWN, options=options)

    def driver(self, host: Host) -> OpenStackDriver:
        return OpenStackDriver(host)

    def host_flags(self, host: Host, environment: Environment) -> Iterator[Flag]:
        detail = f"Other projects' servers may run on the compute node of {host.name}, and their load is not seen."
        yield SHARED_NODE.about(host.name, detail)


def _check_apart_from_named_nodes(host: Host, variables: HostVariables, lab: WholeLab) -> None:
    """Refuse a host whose guests are sure or likely to land on a compute node that another host has named."""
    own = host.hypervisor_or_fail
    # Nova prefers an empty node, as one out of production is. A guest that is alone gets a second try elsewhere.
    may_land_anywhere = not (own.options["node"] or own.options["zone"])
    has_several_guests = len(guests_on(host.name, lab.hosts.values())) > 1
    for other in lab.hosts.values():
        if other.name == host.name or not other.hypervisor or other.hypervisor.uri != own.uri:
            continue
        node = other.hypervisor.options["node"]
        if node and node == own.options["node"]:
            variables.setting("host_openstack_node").fail(
                f"{other.name} names {node} too. Give each host its own node."
            )
        if node and may_land_anywhere and has_several_guests:
            variables.setting("host_openstack_node").fail(
                f"set this or host_openstack_zone. Otherwise Nova may put the guests on {other.name}'s node, {node}."
            )


def _metal(host: Host, variables: HostVariables, lab: WholeLab) -> str | None:
    """Return the host in lab_metal that is this host's compute node, or None. Refuses what would mislead."""
    same_machine = [
        other
        for other in lab.hosts.values()
        if other.machine == host.machine and other.lease_host == other.name != host.name
    ]
    if not same_machine:
        return None
    metal = same_machine[0]
    if len(same_machine) > 1 or not metal.is_target or metal.is_guest or metal.hypervisor:
        variables.setting("layercost_machine").fail(
            "only the compute node itself can share this, as one host in lab_metal and in no hypervisor's group. "
            f"Now it is shared with {' and '.join(other.name for other in same_machine)}."
        )
    if not variables.has("host_openstack_node"):
        variables.setting("host_openstack_node").fail(
            f"{metal.name} is a baseline only for guests that run on it. Set this to its name in Nova, "
            "or remove layercost_machine."
        )
    return metal.name


def _texts(setting: ConfigValue) -> list[str]:
    return [item.text() for item in setting.each()]


def _floating_ips(setting: ConfigValue) -> dict[str, str]:
    """Return each guest's floating IP, by the guest's name."""
    addresses = {name: read_address(address) for name, address in setting.fields().items()}
    if len(set(addresses.values())) < len(addresses):
        setting.fail("two guests have the same floating IP.")
    return addresses


def _networks(setting: ConfigValue) -> list[str]:
    """Return a list of IPv4 addresses and networks, each with its prefix length."""
    networks = []
    for item in setting.each():
        try:
            networks.append(str(ipaddress.IPv4Network(item.text())))
        except ValueError:
            item.expected("an IPv4 address, or a network such as 192.0.2.0/24")
    return networks


SPEC = OpenStackSpec()
