# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Decide what community.libvirt has to do to the pool and the network, and refuse a change that would lose data.

A step is a dictionary: either the arguments of one call of virt_pool or virt_net, or `{"power_off": DOMAIN}` for a
guest of the lab that must be powered off first.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

from .._common.host import HostError
from . import network as libvirt_network
from .network import KVM, Network, NetworkNames
from .virsh import NAME, Domain, Resource

POOL_DIR_NAME = "layercost-guests"
# This directory in the pool holds base images. They are copies of the controller's, so deleting them loses nothing.
IMAGE_CACHE_DIR = "images"
REMOVE = {"state": "absent"}


def pool_directory(pool: Resource) -> Path | None:
    """The pool's directory, or None if the pool is not the lab's.

    A pool's definition cannot hold metadata, so the lab recognizes its own by the directory's name.
    """
    path = Path(pool.xml.findtext("target/path", ""))
    return path if pool.xml.get("type") == "dir" and path.name == POOL_DIR_NAME else None


def _pool_text(directory: Path) -> str:
    xml = Element("pool", type="dir")
    SubElement(xml, "name").text = NAME
    SubElement(SubElement(xml, "target"), "path").text = str(directory)
    return tostring(xml, encoding="unicode")


def _bring_up(found: Resource | None, text: str) -> list[dict[str, Any]]:
    """The steps that are still needed to define a pool or network from the XML `text`, start it and autostart it."""
    steps: list[dict[str, Any]] = []
    if not found:
        steps.append({"state": "present", "xml": text})
    if not found or not found.active:
        steps.append({"state": "active"})
    if not found or not found.autostart:
        steps.append({"autostart": True})
    return steps


def _foreign_error(kind: str, command: str, name: str = NAME) -> HostError:
    return HostError(
        f"libvirt has a {kind} named {name} that the lab did not make; `virsh {command} {name}` shows it. "
        "Rename or remove it yourself."
    )


def pool_steps(found: Resource | None, directory: Path, domains: Callable[[], list[Domain]]) -> list[dict[str, Any]]:
    """The steps that give the lab a running pool in `directory`.

    Raises HostError if the pool that was found is not the lab's, or has guests' disks in another directory. `domains`
    is a function, because listing them is slow and seldom needed.
    """
    if found is None:
        return _bring_up(None, _pool_text(directory))
    old = pool_directory(found)
    if old is None:
        raise _foreign_error("pool", "pool-dumpxml")
    if old.resolve() == directory.resolve():
        return _bring_up(found, "")
    guest_names = {path.name for path in old.glob("*") if path.name != IMAGE_CACHE_DIR}
    guest_names.update(domain.name for domain in domains() if domain.uses_pool(old))
    if guest_names:
        raise HostError(
            f"The data directory changed to {directory.parent}, but {old} still has the disks of "
            f"{', '.join(sorted(guest_names))}. Set it back, or remove those guests first, as `teardown` does."
        )
    return [REMOVE, *_bring_up(None, _pool_text(directory))]


def network_steps(found: Resource | None, wanted: Network, domains: Callable[[], list[Domain]]) -> list[dict[str, Any]]:
    """The steps that give the lab the wanted network, replacing one with other settings.

    Raises HostError if the network that was found is not the lab's, or if replacing it would cut off someone else's
    domain.
    """
    if found is None:
        return _bring_up(None, wanted.text())
    name = wanted.names.network
    if not libvirt_network.is_ours(found.xml):
        raise _foreign_error("network", "net-dumpxml", name)
    if wanted.matches(found.xml):
        return _bring_up(found, "")
    users = [domain for domain in domains() if domain.started and domain.uses_network(name, wanted.names.bridge)]
    if foreign := [domain.name for domain in users if not domain.is_ours]:
        raise HostError(
            f"The settings of the network {name} changed, which would cut off {', '.join(foreign)}. "
            "Set them back, or shut those domains down first."
        )
    power_offs = [{"power_off": domain.name} for domain in users if domain.is_active]
    return [*power_offs, REMOVE, *_bring_up(None, wanted.text())]


def refuse_if_in_use(
    domains: list[Domain], has_network: bool, directories: list[Path], names: NetworkNames = KVM
) -> None:
    """Raise HostError if a domain has files in one of the directories or, with `has_network`, uses the network."""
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
