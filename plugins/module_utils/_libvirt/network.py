# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The guests' network: its settings, its definition, and what it needs of the host."""

from __future__ import annotations

import json
import re
from ipaddress import IPv4Address, IPv4Network
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from .._common.host import HostError, ManagedHost
from .._common.namespaces import Namespace
from .virsh import NAME

MARK_NAMESPACE = "urn:layercost:lab"
FORWARD_MODES = {"nat": "nat", "routed": "route", "bridge": "bridge"}
INTERFACE_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,14}")
PREFIX_LENGTHS = range(24, 30)


class NetworkNames(NamedTuple):
    """The names that one hypervisor's network uses. KVM and Xen have different ones, so that they can share a host."""

    # The role whose variables configure the network, for messages.
    role: str
    network: str
    bridge: str
    # The comment on the network's firewall rules.
    mark: str
    # The systemd unit that adds those rules at boot.
    unit: str


KVM = NetworkNames("host_kvm", NAME, "layercost0", "layercost.lab-guests", "layercost-forwarding.service")
XEN = NetworkNames(
    "host_xen", "layercost-xen", "layercost1", "layercost.lab-xen-guests", "layercost-xen-forwarding.service"
)
OWN_BRIDGES = (KVM.bridge, XEN.bridge)


def mac_of(address: IPv4Address) -> str:
    """The MAC address that DHCP gives this IP address to: QEMU's prefix, and the address's last three bytes."""
    return "52:54:00:" + ":".join(f"{byte:02x}" for byte in address.packed[1:])


def is_ours(xml: Element) -> bool:
    """Whether a network's definition has the metadata element with which the lab marks its own."""
    return xml.find(f"metadata/{{{MARK_NAMESPACE}}}owner") is not None


def run_in(host: ManagedHost, netns: str, *argv: str) -> str:
    """Run a program in the named network namespace, or directly on the host if `netns` is empty."""
    return Namespace(host, netns).run(*argv) if netns else host.run(*argv)


def _parse_subnet(text: str, role: str) -> IPv4Network:
    try:
        subnet = IPv4Network(text)
    except ValueError as error:
        raise HostError(f"{role}_subnet must be an IPv4 subnet such as 10.214.0.0/24: {error}.") from error
    if subnet.prefixlen not in PREFIX_LENGTHS:
        raise HostError(f"{role}_subnet must be a /24 to a /29, and {text} is a /{subnet.prefixlen}.")
    if (
        subnet.is_loopback
        or subnet.is_multicast
        or subnet.is_link_local
        or subnet.is_reserved
        or not subnet[0].packed[0]
    ):
        raise HostError(f"{role}_subnet cannot be {subnet}, whose addresses are not for hosts.")
    return subnet


def _managed_fields(xml: Element) -> list[Any]:
    """The values in a network's definition that the role decides, without those that libvirt adds."""
    paths = {"forward": ["mode"], "bridge": ["name"], "ip": ["address", "prefix"], "ip/dhcp/host": ["mac", "ip"]}
    fields = []
    for path, attributes in paths.items():
        for element in xml.iterfind(path):
            fields.append((path, [element.get(attribute) for attribute in attributes]))
    return fields


class Network(NamedTuple):
    """The libvirt network that the guests should have."""

    # nat, routed or bridge.
    mode: str
    bridge: str
    # None in bridge mode, where the guests join a network of the user's.
    subnet: IPv4Network | None
    names: NetworkNames = KVM

    @classmethod
    def of(cls, mode: str, bridge: str, subnet: str, names: NetworkNames = KVM) -> Network:
        """Check the role's settings, and make a Network of them. Bridge mode uses `bridge`, and the others `subnet`."""
        if mode != "bridge":
            return cls(mode, names.bridge, _parse_subnet(subnet, names.role), names)
        if not INTERFACE_NAME.fullmatch(bridge) or bridge in OWN_BRIDGES:
            raise HostError(
                f"In bridge mode, {names.role}_bridge must name a bridge of yours such as br0, not {bridge!r}."
            )
        return cls(mode, bridge, None, names)

    def definition(self) -> Element:
        """The network's XML for libvirt. The first address is the gateway, and each other has a fixed DHCP lease."""
        xml = Element("network")
        SubElement(xml, "name").text = self.names.network
        SubElement(SubElement(xml, "metadata"), f"{{{MARK_NAMESPACE}}}owner").text = "layercost.lab"
        SubElement(xml, "forward", mode=FORWARD_MODES[self.mode])
        bridge = SubElement(xml, "bridge", name=self.bridge)
        if self.subnet:
            bridge.attrib.update(stp="off", delay="0")
            gateway, *others = self.subnet.hosts()
            dhcp = SubElement(SubElement(xml, "ip", address=str(gateway), prefix=str(self.subnet.prefixlen)), "dhcp")
            for address in others:
                # The lease never expires, so that no guest renews it during a trial.
                SubElement(SubElement(dhcp, "host", mac=mac_of(address), ip=str(address)), "lease", expiry="0")
        return xml

    def text(self) -> str:
        return tostring(self.definition(), encoding="unicode")

    def matches(self, xml: Element) -> bool:
        """Whether an existing definition has these settings."""
        return _managed_fields(xml) == _managed_fields(self.definition())

    def check_bridge(self, links: list[dict[str, Any]]) -> None:
        """Raise HostError unless the user's bridge is among `links`, the output of `ip -json -details link`."""
        bridges = [link["ifname"] for link in links if link.get("linkinfo", {}).get("info_kind") == "bridge"]
        if self.bridge not in bridges:
            cause = "is not a bridge" if any(link["ifname"] == self.bridge for link in links) else "does not exist"
            others = ", ".join(name for name in bridges if name not in OWN_BRIDGES) or "none"
            raise HostError(
                f"{self.names.role}_bridge is {self.bridge}, which {cause}. The role makes no bridge of the host's "
                f"interfaces: make it in the host's network settings. The host's bridges: {others}."
            )

    def check_routes(self, routes: list[dict[str, Any]]) -> None:
        """Raise HostError if the subnet overlaps one of `routes`, the output of `ip -json route`."""
        for route in routes:
            if route["dst"] == "default" or route.get("dev") == self.names.bridge:
                continue
            taken = IPv4Network(route["dst"])
            # A VPN often writes its default route as two /1 routes, which do not count as a conflict.
            if self.subnet and taken.prefixlen > 1 and taken.overlaps(self.subnet):
                raise HostError(
                    f"The guests' subnet {self.subnet} overlaps the host's route to {taken} "
                    f"({route.get('dev') or route.get('type', 'several paths')}). "
                    f"Set {self.names.role}_subnet to a free one."
                )

    def check_host(self, host: ManagedHost, netns: str) -> None:
        """Raise HostError if the host's routes or interfaces do not allow this network."""
        if self.subnet:
            self.check_routes(json.loads(run_in(host, netns, "ip", "-json", "-4", "route", "show", "table", "all")))
        else:
            self.check_bridge(json.loads(run_in(host, netns, "ip", "-json", "-details", "link")))
