"""A Xen guest's settings, read back from what libvirt says of its domain."""

from __future__ import annotations

from typing import Any
from xml.etree import ElementTree

from ..libvirt.domain_xml import read_settings

# By libvirt's type of operating system.
_XEN_MODES = {"hvm": "hvm", "xenpvh": "pvh", "linux": "pv", "xen": "pv"}


def read_xen_settings(domain_xml: str, network_xml: str) -> dict[str, Any]:
    """Xen's disks have no serial, and it ignores their cache mode. dom0 caches a file, but not our loop device."""
    settings, domain = read_settings(domain_xml, network_xml), ElementTree.fromstring(domain_xml)
    settings["mode"] = _XEN_MODES.get(domain.findtext("os/type", ""))
    for disk in domain.findall("devices/disk/target[@dev='xvdb']/.."):
        settings["disk_bus"] = next(disk.iter("target")).get("bus")
        settings["disk_cache"] = "none" if disk.get("type") == "block" else "writeback"
    return settings
