"""What the cloud must offer for a host and its guests. Each check raises LabError, and changes nothing.

An error's first sentence is its cause, and the others are its remedy.
"""

from __future__ import annotations

import ipaddress
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Any

from ....common.errors import LabError
from ....common.names import DOMAIN_PREFIX
from ....common.prose import counted, listed
from ....config.guest_systems import catalogue
from ....model.guest_sizes import GUEST_SYSTEM_BYTES
from ....model.problems import Problem, Topic
from ....remote.script import Unreachable
from . import marks
from .context import CloudContext
from .firewall import controller_addresses
from .sdk import attempt_to, errors

# With only these roles, Neutron's default policy lets a user choose a port's address only in their own networks.
PLAIN_ROLES = {"member", "_member_", "reader"}
# A guest's settings, as the plan's Guest has them.
Settings = dict[str, Any]


def find_problems(context: CloudContext, desired: str) -> None:
    """Put all that would stop these guests into the reply's file `problems`. `desired` is a JSON list of settings."""
    guests: list[Settings] = json.loads(desired)
    host = context.place.host
    problems: list[Problem] = []

    def passes(subject: str, topic: Topic, check: Callable[[CloudContext], object]) -> bool:
        try:
            with attempt_to(f"check {subject}"):
                check(context)
        except Unreachable:
            raise
        except LabError as error:
            problems.append(Problem.of_error(subject, topic, error))
            return False
        return True

    passes(host, "other_workloads", CloudContext.check_owner)
    has_network = passes(host, "network", network_of)
    passes(host, "network", check_security_group)
    passes(host, "network", controller_addresses)
    passes(host, "virtualization", check_place)
    for guest in guests:
        name = guest["domain"].removeprefix(DOMAIN_PREFIX)
        passes(name, "cpus", partial(flavor_for, settings=guest))
        if has_network:
            passes(name, "network", partial(check_address, settings=guest))
        passes(name, "network", partial(check_floating_ip, settings=guest))
    context.reply.files["problems"] = json.dumps(list(map(asdict, problems))).encode()


def network_of(context: CloudContext) -> Any:
    """Return the guests' network."""
    name = context.place.network
    network = context.connection.network.find_network(name, ignore_missing=True)
    if network is None:
        names = sorted(one.name or one.id for one in context.connection.network.networks())
        raise LabError(f"The project has no network {name}. Set host_openstack_network to one of: {listed(names, 10)}.")
    session = context.connection.session
    roles = set(session.auth.get_access(session).role_names)
    if network.project_id != context.project and roles <= PLAIN_ROLES:
        raise LabError(
            f"The network {name} belongs to another project, so you may not choose the guests' addresses in it. "
            "Make a network in your own project."
        )
    if network.is_port_security_enabled is False:
        raise LabError(
            f"The network {name} has no port security, so no security group would protect the guests. "
            "Turn that on, or choose another."
        )
    return network


def check_security_group(context: CloudContext) -> None:
    """Refuse a security group that has the name of the lab's own, and lacks its mark."""
    name = marks.security_group_name(context.place.host)
    for group in context.connection.network.security_groups(name=name, project_id=context.project):
        if group.description != context.mark(name):
            raise LabError(f"The project has a security group {name} that the lab did not make. Rename it.")


def check_place(context: CloudContext) -> None:
    """Refuse an availability zone or a compute node that the cloud does not have."""
    place, compute = context.place, context.connection.compute
    if place.zone:
        zones = sorted(zone.name for zone in compute.availability_zones() if zone.state["available"])
        if place.zone not in zones:
            raise LabError(
                f"The cloud offers no zone {place.zone}. Set host_openstack_zone to one of: {listed(zones)}."
            )
    if place.node:
        # A user who may not list the nodes may still be allowed to name one. Nova says so when the server is made.
        with suppress(errors.ForbiddenException):
            nodes = sorted(service.host for service in compute.services(binary="nova-compute"))
            if place.node not in nodes:
                raise LabError(
                    f"The cloud has no compute node {place.node}. Set host_openstack_node to one of: {listed(nodes)}."
                )


def flavor_for(context: CloudContext, settings: Settings) -> Any:
    """Return the flavour that has exactly a guest's CPUs and memory, and enough disk."""
    named = context.place.flavors
    flavors = [flavor for flavor in context.connection.compute.flavors() if not flavor.is_disabled]
    if unknown := [name for name in named if not any(name in (flavor.name, flavor.id) for flavor in flavors)]:
        raise LabError(f"The cloud has no flavour {unknown[0]}. Correct host_openstack_flavors.")
    if named:
        flavors = [flavor for name in named for flavor in flavors if name in (flavor.name, flavor.id)]
    cpus, mebibytes = settings["cpus"], settings["memory"] >> 20
    gibibytes = -(-(settings["disk_size"] + GUEST_SYSTEM_BYTES) >> 30)
    fitting = [
        flavor for flavor in flavors if (flavor.vcpus, flavor.ram) == (cpus, mebibytes) and flavor.disk >= gibibytes
    ]
    if not fitting:
        nearest = sorted(flavors, key=lambda flavor: (abs(flavor.vcpus - cpus), abs(flavor.ram - mebibytes)))
        offered = "; ".join(f"{one.name} has {one.vcpus}, {one.ram}m and {one.disk} GiB" for one in nearest[:5])
        raise LabError(
            f"No flavour has {counted(cpus, 'CPU')}, {mebibytes}m of memory and a disk of at least {gibibytes} GiB. "
            f"Change guest_cpus, guest_memory or guest_disk_size: {offered or 'the cloud offers none'}."
        )
    # They may differ in price or in their limits, which only the user can judge.
    if len(fitting) > 1 and not named:
        names = listed([flavor.name for flavor in fitting], 10)
        raise LabError(f"Several flavours have its size: {names}. Name one in host_openstack_flavors.")
    return fitting[0]


def check_address(context: CloudContext, settings: Settings) -> None:
    """Refuse a guest that would not get its address, or whose address or name another port has."""
    neutron, network = context.connection.network, network_of(context)
    domain, address = settings["domain"], settings["address"]
    subnet = _subnet_of(context, network, address)
    # Only cloud-init reads the network's settings from the config drive.
    if not subnet.is_dhcp_enabled and catalogue()[settings["system"]]["config"] != "cloud_config":
        raise LabError(
            f"The subnet {subnet.cidr} has no DHCP, so a guest with {settings['system']} would get no address. "
            "Turn DHCP on, or choose a guest_os that has cloud-init."
        )
    for port in neutron.ports(network_id=network.id):
        if port.name == domain and port.description == context.mark(domain):
            continue
        if port.name == domain and (host := marks.host_of(port.description, domain)):
            raise LabError(f"The port {domain} was made for a guest of {host}. Run `teardown` with that host first.")
        if port.name == domain:
            raise LabError(
                f"The network has a port {domain} that was not made for this guest. Rename it, or the guest."
            )
        if address in (fixed["ip_address"] for fixed in port.fixed_ips):
            raise LabError(f"The port {port.name or port.id} has {address}. Choose another guest_address.")


def _subnet_of(context: CloudContext, network: Any, address: str) -> Any:
    """Return the network's subnet that holds a guest's address."""
    subnets = list(context.connection.network.subnets(network_id=network.id))
    for subnet in subnets:
        if ipaddress.ip_address(address) in ipaddress.ip_network(subnet.cidr):
            return subnet
    ranges = listed([subnet.cidr for subnet in subnets]) or "a subnet, which the network lacks"
    raise LabError(f"{address} is not in the network {context.place.network}. Choose a guest_address in {ranges}.")


def check_floating_ip(context: CloudContext, settings: Settings) -> Any:
    """Return a guest's floating IP, or None if it has none. Refuses one that the project lacks, or uses otherwise."""
    address = settings["options"]["ssh_address"]
    if not address:
        return None
    found = next(context.connection.network.ips(floating_ip_address=address, project_id=context.project), None)
    if found is None:
        raise LabError(f"The project has no floating IP {address}. Allocate one, for host_openstack_floating_ips.")
    own_ports = [port.id for port in context.ports() if port.name == settings["domain"]]
    if found.port_id and found.port_id not in own_ports:
        raise LabError(f"The floating IP {address} is in use. Give the guest another in host_openstack_floating_ips.")
    return found
