# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The local lab's network.

Each lab host is a network namespace, called a member here. A veth pair joins it to a bridge in one more namespace, the
switch. The pair's end in the switch is called the member's port.

A namespace that the lab made has a mark: a text in the alias of its loopback interface. Unlike a file, that mark cannot
outlive the namespace.
"""

from __future__ import annotations

import hashlib
import ipaddress
import json
import os
import re
from pathlib import Path
from typing import Any

from . import processes
from .directories import mount_points
from .host import HostError, ManagedHost

NETNS_DIR = Path("/run/netns")
INTERFACE = "lab0"
BRIDGE = "switch0"
PREFIX_LENGTH = 24
# The name of the host's switch follows this text.
HOST_MARK = "layercost.lab host of "
SWITCH_MARK = "layercost.lab switch"
# A namespace's name becomes part of socket paths, which hold only about 100 bytes.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
BRIDGE_FILTERS = [f"/proc/sys/net/bridge/bridge-nf-call-{tables}" for tables in ("iptables", "ip6tables", "arptables")]


def lab_address(text: str) -> ipaddress.IPv4Interface:
    """A lab host's IPv4 address in its /24. Raises HostError if no host can have that address."""
    try:
        address = ipaddress.IPv4Interface((str(ipaddress.IPv4Address(text)), PREFIX_LENGTH))
    except ValueError as error:
        raise HostError(f"The lab address {text!r} is not an IPv4 address such as 10.213.0.10.") from error
    reserved = (address.network.network_address, address.network.broadcast_address)
    if address.ip in reserved or address.ip.is_loopback or address.ip.is_multicast:
        raise HostError(f"The lab address {text} cannot belong to a host in {address.network}.")
    return address


class Namespace:
    """A named network namespace, which need not exist yet."""

    def __init__(self, host: ManagedHost, name: str) -> None:
        if not NAME.fullmatch(name):
            raise HostError(
                f"{name!r} cannot name a network namespace: use up to 32 letters, digits, '_', '.' and '-', "
                "and start with a letter or a digit."
            )
        self.host = host
        self.name = name
        self.path = NETNS_DIR / name

    def exists(self) -> bool:
        return not self.path.is_symlink() and self.path.resolve() in mount_points()

    def is_stale(self) -> bool:
        """Whether only the empty file remains that the namespace was mounted on.

        That happens after a reboot, on a machine whose /run is not cleared.
        """
        return not self.path.is_symlink() and self.path.is_file() and not self.path.stat().st_size and not self.exists()

    def is_foreign(self, mark: str) -> bool:
        """Whether something has this name that is not a namespace of the lab with this mark."""
        return os.path.lexists(self.path) and not self.is_stale() and not self.mark().startswith(mark)

    def run(self, *argv: str) -> str:
        """Run a program inside the namespace, and return its output."""
        return self.host.run("nsenter", f"--net={self.path}", *argv)

    def ip(self, *words: str) -> str:
        return self.run("ip", *words)

    def links(self) -> dict[str, dict[str, Any]]:
        """What `ip -json link` says of each interface, by name, with its addresses added as `addr_info`."""
        if not self.exists():
            return {}
        addresses = {link["ifname"]: link.get("addr_info", []) for link in json.loads(self.ip("-json", "address"))}
        links = json.loads(self.ip("-json", "link"))
        return {link["ifname"]: {**link, "addr_info": addresses.get(link["ifname"], [])} for link in links}

    def mark(self) -> str:
        """The alias of the loopback interface. It is empty if there is no alias or no namespace."""
        return str(self.links().get("lo", {}).get("ifalias", ""))

    def create(self, mark: str) -> None:
        """Create the namespace with this mark, unless it exists."""
        if not self.exists() and self.host.will(f"create the namespace {self.name}"):
            self.path.unlink(missing_ok=True)
            # The mark is set before the name, so an interruption cannot leave a namespace that looks foreign.
            script = 'ip link set lo up alias "$1" && ip netns attach "$2" $$'
            self.host.run("unshare", "--net", "sh", "-c", script, "sh", mark, self.name)

    def remove(self) -> None:
        if os.path.lexists(self.path) and self.host.will(f"remove the namespace {self.name}"):
            if self.exists():
                self._name_holders()
                self.host.run("ip", "netns", "delete", self.name)
            else:
                self.path.unlink()

    def _name_holders(self) -> None:
        """Warn of the processes that keep the namespace alive without its name. The lab's own have ended by now."""
        holders = [f"{one.program()} (pid {one.pid})" for one in processes.running() if one.in_netns(self.path)]
        if holders:
            self.host.warn(
                f"The namespace {self.name} lives on until these end, which are not the lab's: {', '.join(holders)}."
            )

    def delete_link(self, name: str) -> None:
        if name in self.links() and self.host.will(f"delete {name} in {self.name}"):
            self.ip("link", "delete", name)

    def ensure_bridge(self, name: str) -> None:
        if name not in self.links() and self.host.will(f"create the bridge {name} in {self.name}"):
            self.ip("link", "add", name, "type", "bridge")

    def ensure_up(self, name: str, address: ipaddress.IPv4Interface | None = None) -> None:
        """Bring an interface up. If an address is given, it becomes the interface's only IPv4 address."""
        link = self.links().get(name, {})
        present = [f"{a['local']}/{a['prefixlen']}" for a in link.get("addr_info", []) if a["family"] == "inet"]
        if address and present != [str(address)] and self.host.will(f"give {name} in {self.name} {address}"):
            self.ip("-4", "address", "flush", "dev", name)
            self.ip("address", "add", str(address), "dev", name)
        if "UP" not in link.get("flags", []) and self.host.will(f"bring {name} in {self.name} up"):
            self.ip("link", "set", name, "up")


def port_name(member: Namespace) -> str:
    """The name of the member's port in the switch.

    It is made from a hash, because an interface's name holds 15 bytes and the member's name may be longer.
    """
    return "port" + hashlib.sha256(member.name.encode()).hexdigest()[:11]


def _ports(switch: Namespace) -> dict[str, dict[str, Any]]:
    return {name: link for name, link in switch.links().items() if name.startswith("port")}


def _switch_of(member: Namespace) -> Namespace | None:
    """The switch that the member's mark names, or None if the member is not a host of the lab."""
    mark = member.mark()
    return Namespace(member.host, mark[len(HOST_MARK) :]) if mark.startswith(HOST_MARK) else None


def _refuse_conflicts(member: Namespace, switch: Namespace, address: ipaddress.IPv4Interface) -> None:
    """Raise HostError if a name belongs to something foreign, or if another member has the address."""
    if member.name == switch.name:
        raise HostError(f"A host and its switch cannot share the namespace {member.name}.")
    for namespace, mark, role in ((member, HOST_MARK, "host"), (switch, SWITCH_MARK, "switch")):
        if namespace.is_foreign(mark):
            raise HostError(f"{namespace.path} exists, and is not a {role} that the lab made. Choose another name.")
    for name, port in _ports(switch).items():
        owner, _space, taken = port.get("ifalias", "").partition(" ")
        if taken == str(address.ip) and name != port_name(member):
            raise HostError(f"The lab address {address.ip} already belongs to the namespace {owner}.")


def _ensure_switch(switch: Namespace) -> None:
    """Create the switch and its bridge, and keep the bridge's traffic away from the firewall."""
    switch.create(SWITCH_MARK)
    switch.ensure_bridge(BRIDGE)
    switch.ensure_up(BRIDGE)
    # These settings exist once br_netfilter is loaded, and since Linux 5.3 each namespace has its own.
    script = 'for setting; do [ ! -e "$setting" ] || cat "$setting"; done'
    is_filtered = switch.exists() and "1" in switch.run("sh", "-c", script, "sh", *BRIDGE_FILTERS)
    if is_filtered and switch.host.will(f"turn netfilter off on the bridge in {switch.name}"):
        switch.run("sh", "-ec", 'for setting; do echo 0 >"$setting"; done', "sh", *BRIDGE_FILTERS)


def _ensure_veth_pair(member: Namespace, switch: Namespace, address: ipaddress.IPv4Interface) -> None:
    """Join the member to the switch's bridge. The port's alias records the member's name and address."""
    port = port_name(member)
    if INTERFACE not in member.links() or port not in _ports(switch):
        # Only one end is found if a namespace lost its name while a process kept it alive.
        member.delete_link(INTERFACE)
        switch.delete_link(port)
        if member.host.will(f"plug {member.name} into {switch.name}"):
            switch.ip("link", "add", port, "type", "veth", "peer", "name", INTERFACE, "netns", member.name)
    link = _ports(switch).get(port, {})
    alias = f"{member.name} {address.ip}"
    if (link.get("master"), link.get("ifalias")) != (BRIDGE, alias) and member.host.will(f"set up the port of {alias}"):
        switch.ip("link", "set", port, "master", BRIDGE, "alias", alias)
    switch.ensure_up(port)


def _detach_from_switch(member: Namespace, switch: Namespace) -> None:
    """Delete the member's port, and remove the switch if that was its last one."""
    if switch.is_foreign(SWITCH_MARK):
        member.host.warn(f"{switch.path} is not a switch that the lab made, and was left alone.")
        return
    others = set(_ports(switch)) - {port_name(member)}
    switch.delete_link(port_name(member))
    if not others:
        switch.remove()


def connect(member: Namespace, switch: Namespace, address: ipaddress.IPv4Interface) -> None:
    """Make the member a lab host with this address on this switch, moving it from another switch if need be."""
    _refuse_conflicts(member, switch, address)
    former = _switch_of(member)
    if former and former.name != switch.name:
        _detach_from_switch(member, former)
        if member.host.will(f"move {member.name} to {switch.name}"):
            member.ip("link", "set", "lo", "alias", HOST_MARK + switch.name)
    member.create(HOST_MARK + switch.name)
    _ensure_switch(switch)
    _ensure_veth_pair(member, switch, address)
    member.ensure_up("lo")
    member.ensure_up(INTERFACE, address)


def disconnect(member: Namespace, switch: Namespace) -> None:
    """Remove the member, and its switch if no other member uses it. A foreign namespace stays, with a warning."""
    _detach_from_switch(member, _switch_of(member) or switch)
    if member.is_foreign(HOST_MARK):
        member.host.warn(f"{member.path} is not a host that the lab made, and was left alone.")
    else:
        member.remove()
