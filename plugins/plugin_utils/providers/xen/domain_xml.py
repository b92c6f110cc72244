"""Reading a Xen guest's actual settings from the XML that libvirt gives for its domain."""

from __future__ import annotations

from typing import Any
from xml.etree import ElementTree

from ..libvirt.domain_xml import read_settings

# The guest_xen_mode for each of libvirt's types of operating system.
_XEN_MODES = {"hvm": "hvm", "xenpvh": "pvh", "linux": "pv", "xen": "pv"}


def read_xen_settings(domain_xml: str, network_xml: str) -> dict[str, Any]:
    """Return a guest's settings as `read_settings` does, with its mode, and with the data disk read in Xen's way.

    Xen's disks have no serial number, so the data disk is found by its device name. Xen also ignores the cache mode,
    which follows from the disk's type instead: dom0 caches a file, but not the lab's loop device.
    """
    settings = read_settings(domain_xml, network_xml)
    del settings["tuning"]
    domain = ElementTree.fromstring(domain_xml)
    settings["mode"] = _XEN_MODES.get(domain.findtext("os/type", ""))
    for disk in domain.findall("devices/disk/target[@dev='xvdb']/.."):
        settings["disk_bus"] = next(disk.iter("target")).get("bus")
        settings["disk_cache"] = "none" if disk.get("type") == "block" else "writeback"
    return settings
