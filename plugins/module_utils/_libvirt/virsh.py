# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Read a libvirt's pools, networks and domains through virsh, because Ansible's Python may lack the bindings."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .._common.directories import PREFIX
from .._common.host import ManagedHost

# The name of the lab's storage pool, and of its network for KVM.
NAME = "layercost"
# The <title> of every domain that the lab makes.
TITLE = "layercost.lab guest"
TIMEOUT_SECONDS = 120


class Resource(NamedTuple):
    """A storage pool or a network that libvirt has."""

    xml: Element
    active: bool
    autostart: bool


class Domain(NamedTuple):
    """A virtual machine that libvirt has."""

    name: str
    # Whether it runs, is paused, or was saved with its memory.
    started: bool
    # The XML that it runs with, and the XML that its next start will use.
    definitions: list[Element]

    @property
    def is_ours(self) -> bool:
        """Whether the lab made this domain.

        The title alone does not prove that, because a user's clone of a guest keeps it.
        """
        return self.name.startswith(PREFIX) and all(xml.findtext("title") == TITLE for xml in self.definitions)

    @property
    def is_active(self) -> bool:
        """Whether the domain runs or is paused. libvirt gives an id only to those."""
        return any(xml.get("id") for xml in self.definitions)

    def uses_network(self, name: str, bridge: str) -> bool:
        sources = (source for xml in self.definitions for source in xml.iterfind("devices/interface/source"))
        return any(source.get("network") == name or source.get("bridge") == bridge for source in sources)

    def uses_pool(self, directory: Path) -> bool:
        """Whether the domain's XML names the lab's pool, or any path inside the directory."""
        elements = [element for xml in self.definitions for element in xml.iter()]
        texts = (text for element in elements for text in (element.text or "", *element.attrib.values()))
        paths = (Path(text) for text in texts if text.startswith("/"))
        return any(element.get("pool") == NAME for element in elements) or any(
            directory in path.parents or directory.resolve() in path.resolve().parents for path in paths
        )


class Virsh:
    """Runs virsh against one libvirt. `virsh("list", "--all")` returns that command's output."""

    def __init__(self, host: ManagedHost, uri: str) -> None:
        self.host = host
        self.uri = uri

    def __call__(self, *words: str) -> str:
        return self.host.run("timeout", str(TIMEOUT_SECONDS), "virsh", "--quiet", "--connect", self.uri, *words)

    def capabilities(self) -> Element:
        return ElementTree.fromstring(self("capabilities"))

    def resource(self, kind: str, name: str = NAME) -> Resource | None:
        """The pool (`kind` is "pool") or network ("net") of this name, whoever made it, or None."""
        # pool-list pads its names.
        if name not in map(str.strip, self(f"{kind}-list", "--all", "--name").splitlines()):
            return None
        info = self._fields(f"{kind}-info", name)
        active = info.get("Active") == "yes" or info.get("State") == "running"
        return Resource(ElementTree.fromstring(self(f"{kind}-dumpxml", name)), active, info["Autostart"] == "yes")

    def domains(self) -> list[Domain]:
        return [self._domain(uuid) for uuid in self("list", "--all", "--uuid").split()]

    def _domain(self, uuid: str) -> Domain:
        info = self._fields("dominfo", uuid)
        current = ElementTree.fromstring(self("dumpxml", uuid))
        persistent = ElementTree.fromstring(self("dumpxml", uuid, "--inactive"))
        started = info["State"] != "shut off" or info.get("Managed save") == "yes"
        return Domain(info["Name"], started, [current, persistent])

    def _fields(self, *words: str) -> dict[str, str]:
        """Run a command that prints lines of `Key: value`, and return them as a dictionary."""
        pairs = (line.partition(":") for line in self(*words).splitlines())
        return {key: value.strip() for key, _colon, value in pairs}


def qemu_account(capabilities: Element) -> tuple[int, int] | None:
    """The user id and the group id that QEMU runs as, or None if libvirt does not say."""
    label = capabilities.findtext("host/secmodel[model='dac']/baselabel")
    if not label:
        return None
    user, group = label.split(":")
    return int(user), int(group)


def accelerators(capabilities: Element, architecture: str) -> set[str]:
    """The domain types that libvirt offers for an architecture, such as `kvm` and `qemu`."""
    return {domain.attrib["type"] for domain in capabilities.iterfind(f"guest/arch[@name='{architecture}']/domain")}
