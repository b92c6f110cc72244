# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Read what a libvirt holds. It asks virsh, because Ansible's Python may lack the bindings."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .._common.directories import PREFIX
from .._common.host import Host

NAME = "layercost"
TITLE = "layercost.lab guest"
ANSWER_SECONDS = 120


class Resource(NamedTuple):
    """A pool or a network."""

    xml: Element
    active: bool
    autostart: bool


class Domain(NamedTuple):
    name: str
    # It runs, is paused, or was saved with its memory.
    started: bool
    definitions: list[Element]

    @property
    def is_ours(self) -> bool:
        """The owner's copy of a guest keeps its title."""
        return self.name.startswith(PREFIX) and all(xml.findtext("title") == TITLE for xml in self.definitions)

    @property
    def is_resident(self) -> bool:
        """libvirt numbers the domains that run or are paused."""
        return any(xml.get("id") for xml in self.definitions)

    def uses_network(self, name: str, bridge: str) -> bool:
        sources = (source for xml in self.definitions for source in xml.iterfind("devices/interface/source"))
        return any(source.get("network") == name or source.get("bridge") == bridge for source in sources)

    def uses_pool(self, directory: Path) -> bool:
        elements = [element for xml in self.definitions for element in xml.iter()]
        texts = (text for element in elements for text in (element.text or "", *element.attrib.values()))
        paths = (Path(text) for text in texts if text.startswith("/"))
        return any(element.get("pool") == NAME for element in elements) or any(
            directory in path.parents or directory.resolve() in path.resolve().parents for path in paths
        )


class Virsh:
    def __init__(self, host: Host, uri: str) -> None:
        self.host = host
        self.uri = uri

    def __call__(self, *words: str) -> str:
        return self.host.run("timeout", str(ANSWER_SECONDS), "virsh", "--quiet", "--connect", self.uri, *words)

    def capabilities(self) -> Element:
        return ElementTree.fromstring(self("capabilities"))

    def resource(self, kind: str, name: str = NAME) -> Resource | None:
        """The `pool` or the `net` that has our name, whoever made it."""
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
        definitions = [ElementTree.fromstring(self("dumpxml", uuid, *which)) for which in ([], ["--inactive"])]
        return Domain(info["Name"], info["State"] != "shut off" or info.get("Managed save") == "yes", definitions)

    def _fields(self, *words: str) -> dict[str, str]:
        pairs = (line.partition(":") for line in self(*words).splitlines())
        return {key: value.strip() for key, _colon, value in pairs}


def qemu_account(capabilities: Element) -> tuple[int, int] | None:
    """The user and the group that guests run as."""
    label = capabilities.findtext("host/secmodel[model='dac']/baselabel")
    if not label:
        return None
    user, group = label.split(":")
    return int(user), int(group)


def accelerators(capabilities: Element, architecture: str) -> set[str]:
    return {domain.attrib["type"] for domain in capabilities.iterfind(f"guest/arch[@name='{architecture}']/domain")}
