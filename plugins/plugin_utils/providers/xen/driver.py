"""Guests under Xen, through libvirt's driver for it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...common import names
from ...remote.steps import Steps
from ..base import HostState
from ..libvirt.driver import LibvirtDriver
from .domain_xml import read_xen_settings

OVERRIDES = Path(__file__).with_name("overrides.sh")

# A host may have KVM too, so Xen's guests have a pool directory of their own below XEN_DIR, and their own network.
XEN_DIR = "layercost-xen"
XEN_NETWORK = "layercost-xen"
DOM0 = "Domain-0"
# The directory of links to the guests' data disks. It is under /run, since a loop device has another number after a
# reboot.
DISK_LINKS = "/run/layercost-xen"


class XenDriver(LibvirtDriver):
    """libvirt's driver, with Xen's own directories and network. dom0 does not count as someone else's guest."""

    _overrides = (OVERRIDES,)

    def inspect(self, domains: Collection[str] = ()) -> Steps[HostState]:
        state = yield from super().inspect(domains)
        return replace(state, foreign=[name for name in state.foreign if name != DOM0])

    def paths(self, domain: str) -> dict[str, str]:
        return super().paths(domain) | {"data_device": f"{DISK_LINKS}/{domain}"}

    @property
    def _pool(self) -> str:
        return f"{self.host.data_dir}/{XEN_DIR}/{names.POOL_DIR}"

    @property
    def _variables(self) -> dict[str, str]:
        return super()._variables | {"network": XEN_NETWORK, "links": DISK_LINKS}

    def _read_settings(self, domain_xml: str, network_xml: str) -> dict[str, Any]:
        return read_xen_settings(domain_xml, network_xml)
