# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""What the lab's Xen guests need on their host: a directory and a network, both apart from KVM's."""

from __future__ import annotations

import tempfile
from pathlib import Path
from xml.etree import ElementTree

from .._common import directories
from .._common.enterable import make_enterable
from .._common.host import Host, HostError, find_program
from .._libvirt import forwarding
from .._libvirt import network as libvirt_network
from .._libvirt import steps as libvirt_steps
from .._libvirt.network import XEN, Network
from .._libvirt.virsh import Domain, Resource, Virsh
from .dom0 import XEN_URI, is_dom0

# This answers under either boot.
NETWORK_URI = "network:///system"
HOME = "layercost-xen"
# As in providers/xen/overrides.sh.
DISK_LINKS = "run/layercost-xen"


class Resources:
    def __init__(self, host: Host, data_dir: str, root: Path = Path("/")) -> None:
        self._host = host
        self._root = root
        self._home = directories.absolute(data_dir) / HOME
        self.pool_dir = self._home / libvirt_steps.POOL_DIR_NAME
        self._networks = Virsh(host, NETWORK_URI)
        self._xen = Virsh(host, XEN_URI)

    def provide(self, wanted: Network) -> None:
        directories.refuse_foreign(self._home)
        found = self._network()
        if not (wanted.subnet and found and found.active and wanted.matches(found.xml)):
            wanted.check_host(self._host, "")
        steps = libvirt_steps.network_steps(found, wanted, self._xen.domains)
        if not self.pool_dir.is_dir() and self._host.will(f"create {self.pool_dir}"):
            make_enterable(self.pool_dir, 0o711)
        # It does not start at boot, since its NAT would be there under plain Linux too. A guest's start brings it up.
        for step in steps:
            if "power_off" in step:
                self._do(self._xen, "destroy", step["power_off"])
            elif found and step == libvirt_steps.REMOVE:
                self._remove_network(found)
            elif "xml" in step:
                self._define_network(step["xml"])
            elif step.get("state") == "active":
                self._do(self._networks, "net-start", XEN.network)
        self._forward(forwarding.rules_for(wanted))

    def remove(self) -> None:
        is_defined = (self._root / f"etc/libvirt/qemu/networks/{XEN.network}.xml").exists()
        found = self._network() if is_defined else None
        if found and not libvirt_network.is_ours(found.xml):
            self._host.warn(f"The network {XEN.network} is not the lab's and was left alone.")
            found = None
        definitions = self._definitions()
        ours = [name for name, xml in definitions.items() if xml.is_ours and xml.uses_pool(self._home)]
        others = [xml for name, xml in definitions.items() if name not in ours]
        libvirt_steps.refuse_users(others, bool(found), [self._home], XEN)
        for name in ours:
            self._remove_domain(name)
        self._detach_disks()
        directories.remove_owned(self._host, self._home)
        if found:
            self._remove_network(found)
        self._forward([])

    def _network(self) -> Resource | None:
        return self._networks.resource("net", XEN.network)

    def _definitions(self) -> dict[str, Domain]:
        """From their files, since libvirt does not load its Xen driver under plain Linux."""
        try:
            paths = sorted(self._root.glob("etc/libvirt/libxl/*.xml"))
            return {path.stem: Domain(path.stem, False, [ElementTree.parse(path).getroot()]) for path in paths}
        except ElementTree.ParseError as error:
            raise HostError(f"A definition in /etc/libvirt/libxl is not XML ({error}). Repair or remove it.") from None

    def _remove_domain(self, name: str) -> None:
        if is_dom0(self._root):
            if name in self._xen("list", "--name").split():
                self._do(self._xen, "destroy", name)
            self._do(self._xen, "undefine", name, "--managed-save")
        elif self._host.will(f"remove the domain {name}"):
            for path in (f"var/lib/libvirt/libxl/save/{name}.save", f"etc/libvirt/libxl/autostart/{name}.xml"):
                (self._root / path).unlink(missing_ok=True)
            (self._root / f"etc/libvirt/libxl/{name}.xml").unlink()

    def _detach_disks(self) -> None:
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
            self._do(self._networks, "net-destroy", XEN.network)
        self._do(self._networks, "net-undefine", XEN.network)

    def _forward(self, rules: list[list[str]]) -> None:
        if rules or find_program("iptables"):
            forwarding.ensure_rules(self._host, "", rules, XEN)
        forwarding.ensure_unit(self._host, rules, self._root, XEN)

    def _do(self, virsh: Virsh, *words: str) -> None:
        if self._host.will(f"virsh {' '.join(words)}"):
            virsh(*words)
