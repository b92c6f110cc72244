"""What the inventory asks of the roles host_kvm and host_tuning."""

from __future__ import annotations

import ipaddress

from .host_variables import HostVariables
from .model import Hypervisor
from .place import Given

NETWORKS = ("nat", "routed", "bridge")


def read_kvm(own: HostVariables, netns: str | None) -> Hypervisor:
    network = own.given("host_kvm_network").word(NETWORKS, "network")
    if own.has("host_kvm_bridge") != (network == "bridge"):
        own.given("host_kvm_bridge").refuse("this and host_kvm_network: bridge go together.")
    if own.has("host_kvm_data_dir") and own.values["host_kvm_data_dir"] != own.given("layercost_data_dir").value:
        own.given("host_kvm_data_dir").refuse("guests must use the disk that metal does. Set layercost_data_dir.")
    private = f"qemu+unix:///system?socket=/run/layercost-libvirt/{netns}/libvirt-sock"
    return Hypervisor(
        kind="kvm",
        uri=own.optional("host_kvm_uri", Given.text) or (private if netns else "qemu:///system"),
        network=network,
        bridge=own.optional("host_kvm_bridge", Given.text),
        subnet=_subnet(own.given("host_kvm_subnet")),
        allow_emulation=own.given("host_kvm_allow_emulation").boolean(),
        memory_reserve=own.optional("layercost_memory_reserve", lambda given: given.size(256 << 20)),
    )


def read_tuning(own: HostVariables) -> dict[str, str] | None:
    """Which values a host takes, only the host can tell."""
    readers = dict.fromkeys(("governor", "huge_pages"), Given.text) | dict.fromkeys(("turbo", "swap"), _switch)
    asked = {name: own.optional(f"host_tuning_{name}", read) for name, read in readers.items()}
    return {name: value for name, value in asked.items() if value} or None


def _switch(given: Given) -> str:
    return str(given.boolean()).lower()


def _subnet(given: Given) -> str:
    try:
        subnet = ipaddress.IPv4Network(given.text())
    except ValueError:
        subnet = None
    if subnet is None or not 24 <= subnet.prefixlen <= 29:
        given.refuse(f"'{given.value}' is not an IPv4 network from /24 to /29, such as 10.214.0.0/24.")
    return str(subnet)
