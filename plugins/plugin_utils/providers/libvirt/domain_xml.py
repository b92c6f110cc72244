"""Reading a guest's actual settings from the XML that libvirt gives for its domain."""

from __future__ import annotations

from typing import Any
from xml.etree import ElementTree

from ...common.errors import LabError
from ...common.units import cpu_set
from ...model.plan import NO_TUNING

METADATA = "{urn:layercost:lab}guest"
_NETWORKS = {"nat": "nat", "route": "routed", "bridge": "bridge"}


def read_settings(domain_xml: str, network_xml: str) -> dict[str, Any]:
    """Return a guest's settings from the XML of its domain and of its network, which may be empty."""
    try:
        domain = ElementTree.fromstring(domain_xml)
        forward = ElementTree.fromstring(network_xml or "<network/>").find("forward")
    except ElementTree.ParseError as error:
        raise LabError(f"libvirt's description of a guest is not XML: {error}.") from None

    def attribute(path: str, name: str) -> str | None:
        element = domain.find(path)
        return None if element is None else element.get(name)

    data_disk = "devices/disk[serial='layercost-data']"
    rate = attribute("devices/interface/bandwidth/outbound", "average")
    pins = sorted(domain.findall("cputune/vcpupin"), key=lambda pin: int(pin.get("vcpu", 0)))
    noted = {name: attribute(f"metadata/{METADATA}", name) for name in ("system", "release", "image", "preallocation")}
    return noted | {
        "tuning": attribute(f"metadata/{METADATA}", "tuning") or NO_TUNING,
        "accelerator": domain.get("type"),
        "machine_type": attribute("os/type", "machine"),
        "cpus": int(domain.findtext("vcpu", "0")),
        # libvirt answers in KiB, whatever it was told.
        "memory": int(domain.findtext("memory", "0")) * 1024,
        "pinning": [cpu for pin in pins for cpu in sorted(cpu_set(pin.get("cpuset", "")))],
        "disk_bus": attribute(f"{data_disk}/target", "bus"),
        "disk_cache": attribute(f"{data_disk}/driver", "cache"),
        "nic_model": attribute("devices/interface/model", "type"),
        "nic_rate": int(rate) * 8000 if rate else None,
        "mac": attribute("devices/interface/mac", "address"),
        "network": None if forward is None else _NETWORKS.get(forward.get("mode", "nat")),
    }
