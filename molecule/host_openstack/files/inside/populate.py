"""Fills the new test cloud. The argument `identity` needs only Keystone, and `resources` needs every service."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import Any

import openstack
import yaml

ENDPOINTS = {
    "compute": ("nova", "http://10.220.0.1:8774/v2.1"),
    "image": ("glance", "http://10.220.0.1:9292"),
    "network": ("neutron", "http://10.220.0.1:9696"),
    "placement": ("placement", "http://10.220.0.1:8778"),
}
ROLES = {"lab": "member", "other": "member", "admin": "admin"}
ZONES = {"emulated": ["qemu-1"], "fake": ["fake-1", "fake-2"]}
# CPUs, MB of memory and GB of disk. No node has the disk of `huge`, and no quota counts disks.
FLAVORS = {"small": (1, 1536, 12), "tiny": (1, 512, 4), "huge": (1, 512, 1_000_000), "diskless": (1, 512, 0)}


def connect_as_service() -> Any:
    """A connection as the user that Keystone's bootstrap made, which the services use too."""
    return openstack.connect(
        auth_url="http://10.220.0.1:5000/v3",
        username="service",
        password="service-secret-4c1e9b",
        project_name="service",
        user_domain_id="default",
        project_domain_id="default",
        load_yaml_config=False,
    )


def add_catalogue(cloud: Any) -> None:
    for kind, (name, url) in ENDPOINTS.items():
        service = cloud.identity.create_service(name=name, type=kind)
        for interface in ("public", "internal"):
            cloud.identity.create_endpoint(service_id=service.id, interface=interface, url=url, region_id="RegionOne")


def add_users(cloud: Any) -> None:
    """Add the projects, and the user of each entry of clouds.yaml."""
    projects = {name: cloud.identity.create_project(name=name, domain_id="default") for name in ("lab", "other")}
    entries = yaml.safe_load(Path("/cloud/clouds.yaml").read_text())["clouds"]
    for entry, role in ROLES.items():
        login = entries[entry]["auth"]
        user = cloud.identity.create_user(name=login["username"], password=login["password"], domain_id="default")
        project = projects[login["project_name"]]
        cloud.identity.assign_project_role_to_user(project, user, cloud.identity.find_role(role))


def add_zones_and_flavors(cloud: Any) -> None:
    for zone, nodes in ZONES.items():
        aggregate = cloud.compute.create_aggregate(name=zone, availability_zone=zone)
        for node in nodes:
            cloud.compute.add_host_to_aggregate(aggregate, node)
    for name, (cpus, memory, disk) in FLAVORS.items():
        cloud.compute.create_flavor(name=name, vcpus=cpus, ram=memory, disk=disk)


def add_network(cloud: Any, name: str, prefix: str, owner: str, *, is_external: bool = False) -> Any:
    """Add a network on the controller's link of the same name, and return its subnet."""
    network = cloud.network.create_network(
        name=name,
        project_id=owner,
        provider_network_type="flat",
        provider_physical_network=name,
        is_router_external=is_external,
    )
    return cloud.network.create_subnet(
        name=name,
        project_id=owner,
        network_id=network.id,
        ip_version=4,
        cidr=f"{prefix}.0/24",
        allocation_pools=[{"start": f"{prefix}.100", "end": f"{prefix}.199"}],
        is_dhcp_enabled=not is_external,
    )


def add_networks(cloud: Any) -> None:
    lab_project = cloud.identity.find_project("lab").id
    lab = add_network(cloud, "lab", "10.220.1", lab_project)
    shared = add_network(cloud, "shared", "10.220.2", cloud.current_project_id)
    cloud.network.create_rbac_policy(
        object_type="network", object_id=shared.network_id, action="access_as_shared", target_project_id=lab_project
    )
    external = add_network(cloud, "external", "10.220.3", cloud.current_project_id, is_external=True)
    router = cloud.network.create_router(
        name="lab", project_id=lab_project, external_gateway_info={"network_id": external.network_id}
    )
    cloud.network.add_interface_to_router(router, subnet_id=lab.id)


def wait_for_ports(cloud: Any) -> None:
    """Wait until the agents have plugged in the router's two ports and those of the two DHCP servers."""
    for _attempt in range(150):
        states = [port.status for port in cloud.network.ports()]
        if states == ["ACTIVE"] * 4:
            return
        time.sleep(2)
    sys.exit(f"Neutron should have four active ports, but their states are {states}.")


def main() -> None:
    cloud = connect_as_service()
    if sys.argv[1] == "identity":
        add_catalogue(cloud)
        add_users(cloud)
    else:
        add_networks(cloud)
        add_zones_and_flavors(cloud)
        wait_for_ports(cloud)


if __name__ == "__main__":
    main()
