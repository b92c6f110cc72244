# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Decide what community.libvirt has to do to the pool and the network, and refuse what would lose something.

A step is the arguments of one call of virt_pool or virt_net, or names a guest of ours to power off first.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from .._common.host import HostError
from . import network as libvirt_network
from .network import KVM, Names, Network
from .virsh import NAME, Domain, Resource

POOL_DIR_NAME = "layercost-guests"
# The base images in it are copies of the controller's.
CACHE = "images"
REMOVE = {"state": "absent"}


def pool_directory(pool: Resource) -> Path | None:
    """Nothing if the pool is not ours. A pool cannot carry a mark, so it is known by its directory's name."""
    path = Path(pool.xml.findtext("target/path", ""))
    return path if pool.xml.get("type") == "dir" and path.name == POOL_DIR_NAME else None


def _pool_text(directory: Path) -> str:
    xml = Element("pool", type="dir")
    SubElement(xml, "name").text = NAME
    SubElement(SubElement(xml, "target"), "path").text = str(directory)
    return tostring(xml, encoding="unicode")


def _bring_up(found: Resource | None, text: str) -> list[dict[str, Any]]:
    due: list[tuple[bool, dict[str, Any]]] = [
        (not found, {"state": "present", "xml": text}),
        (not (found and found.active), {"state": "active"}),
        (not (found and found.autostart), {"autostart": True}),
    ]
    return [step for is_due, step in due if is_due]


def _foreign(kind: str, command: str, name: str = NAME) -> HostError:
    return HostError(
        f"libvirt has a {kind} named {name} that the lab did not make; `virsh {command} {name}` shows it. "
        "Rename or remove it yourself."
    )


def pool_steps(found: Resource | None, directory: Path, domains: Callable[[], list[Domain]]) -> list[dict[str, Any]]:
    if found is None:
        return _bring_up(None, _pool_text(directory))
    old = pool_directory(found)
    if old is None:
        raise _foreign("pool", "pool-dumpxml")
    if old.resolve() == directory.resolve():
        return _bring_up(found, "")
    held = {path.name for path in old.glob("*") if path.name != CACHE}
    held.update(domain.name for domain in domains() if domain.uses_pool(old))
    if held:
        raise HostError(
            f"The data directory changed to {directory.parent}, but {old} still has the disks of "
            f"{', '.join(sorted(held))}. Set it back, or remove those guests first, as `teardown` does."
        )
    return [REMOVE, *_bring_up(None, _pool_text(directory))]


def network_steps(found: Resource | None, wanted: Network, domains: Callable[[], list[Domain]]) -> list[dict[str, Any]]:
    if found is None:
        return _bring_up(None, wanted.text())
    name, bridge = wanted.names.network, wanted.names.bridge
    if not libvirt_network.is_ours(found.xml):
        raise _foreign("network", "net-dumpxml", name)
    if wanted.matches(found.xml):
        return _bring_up(found, "")
    users = [domain for domain in domains() if domain.started and domain.uses_network(name, bridge)]
    if foreign := [domain.name for domain in users if not domain.is_ours]:
        raise HostError(
            f"The settings of the network {name} changed, which would cut off {', '.join(foreign)}. "
            "Set them back, or shut those domains down first."
        )
    power_offs = [{"power_off": domain.name} for domain in users if domain.is_resident]
    return [*power_offs, REMOVE, *_bring_up(None, wanted.text())]


def refuse_users(domains: list[Domain], has_network: bool, directories: list[Path], names: Names = KVM) -> None:
    users = [
        domain.name
        for domain in domains
        if (has_network and domain.uses_network(names.network, names.bridge)) or any(map(domain.uses_pool, directories))
    ]
    if users:
        raise HostError(
            f"The lab's pool or network is still in use by {', '.join(users)}, so nothing was removed. "
            "Remove those domains first."
        )
