# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""What the lab's Xen guests need on their host: a directory and a network, both apart from KVM's."""

from __future__ import annotations

import tempfile
from pathlib import Path
from xml.etree import ElementTree

from .._common import directories
from .._common.enterable import make_enterable
from .._common.host import HostError, ManagedHost, find_program
from .._libvirt import forwarding
from .._libvirt import network as libvirt_network
from .._libvirt import steps as libvirt_steps
from .._libvirt.network import XEN, Network
from .._libvirt.virsh import Domain, Resource, Virsh
from .dom0 import XEN_URI, is_dom0

# libvirt's network driver answers both under Xen and under plain Linux.
NETWORK_URI = "network:///system"
XEN_DIR_NAME = "layercost-xen"
# The directory of links to the guests' loop devices, which providers/xen/overrides.sh makes.
DISK_LINKS = "run/layercost-xen"


class XenResources:
    """The directory, the libvirt network and the firewall rules of the lab's Xen guests."""

    def __init__(self, host: ManagedHost, data_dir: str, root: Path = Path("/")) -> None:
        self._host = host
        self._root = root
        self._xen_dir = directories.absolute(data_dir) / XEN_DIR_NAME
        self.pool_dir = self._xen_dir / libvirt_steps.POOL_DIR_NAME
        self._networks = Virsh(host, NETWORK_URI)
        self._xen = Virsh(host, XEN_URI)

    def ensure_present(self, wanted: Network) -> None:
        """Make the directory, the wanted network and its rules. Xen must be running."""
        directories.refuse_foreign(self._xen_dir)
        found = self._network()
        if not (wanted.subnet and found and found.active and wanted.matches(found.xml)):
            wanted.check_host(self._host, "")
        steps = libvirt_steps.network_steps(found, wanted, self._xen.domains)
        if not self.pool_dir.is_dir() and self._host.will(f"create {self.pool_dir}"):
            make_enterable(self.pool_dir, 0o711)
        # The step that sets autostart is skipped, because the network's NAT would then be there under plain Linux too.
        # Starting a guest starts the network.
        for step in steps:
            if "power_off" in step:
                self._change(self._xen, "destroy", step["power_off"])
            elif found and step == libvirt_steps.REMOVE:
                self._remove_network(found)
            elif "xml" in step:
                self._define_network(step["xml"])
            elif step.get("state") == "active":
                self._change(self._networks, "net-start", XEN.network)
        self._set_forwarding_rules(forwarding.rules_for(wanted))

    def remove(self) -> None:
        """Remove the lab's Xen domains, directory, network and rules, under Xen or under plain Linux.

        Raises HostError, and removes nothing, if another domain uses the directory or the network.
        """
        is_defined = (self._root / f"etc/libvirt/qemu/networks/{XEN.network}.xml").exists()
        found = self._network() if is_defined else None
        if found and not libvirt_network.is_ours(found.xml):
            self._host.warn(f"The network {XEN.network} is not the lab's and was left alone.")
            found = None
        definitions = self._definitions()
        ours = [name for name, domain in definitions.items() if domain.is_ours and domain.uses_pool(self._xen_dir)]
        others = [domain for name, domain in definitions.items() if name not in ours]
        libvirt_steps.refuse_if_in_use(others, bool(found), [self._xen_dir], XEN)
        for name in ours:
            self._remove_domain(name)
        self._detach_disks()
        directories.remove_owned(self._host, self._xen_dir)
        if found:
            self._remove_network(found)
        self._set_forwarding_rules([])

    def _network(self) -> Resource | None:
        return self._networks.resource("net", XEN.network)

    def _definitions(self) -> dict[str, Domain]:
        """libvirt's Xen domains by name.

        They are read from their files, because libvirt does not load its Xen driver under plain Linux.
        """
        try:
            paths = sorted(self._root.glob("etc/libvirt/libxl/*.xml"))
            return {path.stem: Domain(path.stem, False, [ElementTree.parse(path).getroot()]) for path in paths}
        except ElementTree.ParseError as error:
            raise HostError(f"A definition in /etc/libvirt/libxl is not XML ({error}). Repair or remove it.") from None

    def _remove_domain(self, name: str) -> None:
        if is_dom0(self._root):
            if name in self._xen("list", "--name").split():
                self._change(self._xen, "destroy", name)
            self._change(self._xen, "undefine", name, "--managed-save")
        elif self._host.will(f"remove the domain {name}"):
            for path in (f"var/lib/libvirt/libxl/save/{name}.save", f"etc/libvirt/libxl/autostart/{name}.xml"):
                (self._root / path).unlink(missing_ok=True)
            (self._root / f"etc/libvirt/libxl/{name}.xml").unlink()

    def _detach_disks(self) -> None:
        """Detach the loop devices of the guests' disks, and remove the links to them."""
        directories.remove_owned(self._host, self._root / DISK_LINKS)
        for backing in self._root.glob("sys/block/loop*/loop/backing_file"):
            device = f"/dev/{backing.parents[1].name}"
            if backing.read_text().startswith(f"{self.pool_dir.resolve()}/") and self._host.will(f"detach {device}"):
                self._host.run("losetup", "--detach", device)

    def _define_network(self, text: str) -> None:
        if self._host.will(f"define the network {XEN.network}"):
            with tempfile.NamedTemporaryFile("w", suffix=".xml") as file:
                file.write(text)
                file.flush()
                self._networks("net-define", file.name)

    def _remove_network(self, found: Resource) -> None:
        if found.active:
            self._change(self._networks, "net-destroy", XEN.network)
        self._change(self._networks, "net-undefine", XEN.network)

    def _set_forwarding_rules(self, rules: list[list[str]]) -> None:
        if rules or find_program("iptables"):
            forwarding.ensure_rules(self._host, "", rules, XEN)
        forwarding.ensure_unit(self._host, rules, self._root, XEN)

    def _change(self, virsh: Virsh, *words: str) -> None:
        """Run a virsh command that changes something, except in check mode."""
        if self._host.will(f"virsh {' '.join(words)}"):
            virsh(*words)
