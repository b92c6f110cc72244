# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""What a KVM host has installed, and which services make its libvirt."""

from __future__ import annotations

import sys
from pathlib import Path

from .._common.host import Host, HostError, find_program

TOOLS = ("virsh", "qemu-img", "mke2fs", "xorriso", "dnsmasq", "ip", "tc", "iptables")
SERVICE_DIRS = ("etc/systemd/system", "usr/lib/systemd/system", "lib/systemd/system")
MODULAR = ["virtqemud", "virtnetworkd", "virtstoraged"]
RHEL_EMULATOR = Path("/usr/libexec/qemu-kvm")
FIRMWARE_DIR = Path("/usr/share/qemu/firmware")
# The distribution's bindings are for its own interpreter, which need not be Ansible's.
INTERPRETERS = ("/usr/bin/python3", sys.executable)


def find_services(root: Path = Path("/")) -> list[str]:
    """What to start, in this order; nothing if libvirt is not installed as a service."""

    def has_unit(name: str) -> bool:
        return any((root / directory / f"{name}.service").is_file() for directory in SERVICE_DIRS)

    # The two kinds exclude each other, so a host that was set up with the single daemon keeps it.
    chose_single = any(root.glob("etc/systemd/system/*.wants/libvirtd.*"))
    if has_unit(MODULAR[0]) and not chose_single:
        return [f"{name}.{kind}" for kind in ("socket", "service") for name in MODULAR]
    if (root / "etc/init.d/libvirtd").is_file() and not (root / "run/systemd/system").is_dir():
        return ["virtlogd", "libvirtd"]
    return ["libvirtd"] if has_unit("libvirtd") else []


def find_python(host: Host) -> str:
    for interpreter in INTERPRETERS:
        try:
            host.run(interpreter, "-c", "import libvirt, lxml.etree")
        except HostError:
            continue
        return interpreter
    return ""


def missing_parts(architecture: str, python: str) -> list[str]:
    found = {
        **{name: find_program(name) is not None for name in TOOLS},
        "qemu": find_program(f"qemu-system-{architecture}") is not None or RHEL_EMULATOR.exists(),
        "uefi": any(f'"{architecture}"' in path.read_text() for path in FIRMWARE_DIR.glob("*.json") if path.is_file()),
        "bindings": bool(python),
    }
    return [part for part, is_there in found.items() if not is_there]
