# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Find out which of the programs, libraries and libvirt services that KVM guests need are installed."""

from __future__ import annotations

import sys
from pathlib import Path

from .._common.host import HostError, ManagedHost, find_program

TOOLS = ("virsh", "qemu-img", "mke2fs", "xorriso", "dnsmasq", "ip", "tc", "iptables")
SERVICE_DIRS = ("etc/systemd/system", "usr/lib/systemd/system", "lib/systemd/system")
MODULAR_DAEMONS = ["virtqemud", "virtnetworkd", "virtstoraged"]
RHEL_EMULATOR = Path("/usr/libexec/qemu-kvm")
FIRMWARE_DIR = Path("/usr/share/qemu/firmware")
# The distribution's libvirt bindings are for its own Python, which need not be the one that Ansible runs.
INTERPRETERS = ("/usr/bin/python3", sys.executable)


def find_services(root: Path = Path("/")) -> list[str]:
    """The services to start for libvirt, in order. The list is empty if libvirt is not installed as a service."""

    def has_unit(name: str) -> bool:
        return any((root / directory / f"{name}.service").is_file() for directory in SERVICE_DIRS)

    # The modular daemons and the single libvirtd exclude each other, so a host that has libvirtd enabled keeps it.
    uses_libvirtd = any(root.glob("etc/systemd/system/*.wants/libvirtd.*"))
    if has_unit(MODULAR_DAEMONS[0]) and not uses_libvirtd:
        return [f"{name}.{kind}" for kind in ("socket", "service") for name in MODULAR_DAEMONS]
    if (root / "etc/init.d/libvirtd").is_file() and not (root / "run/systemd/system").is_dir():
        return ["virtlogd", "libvirtd"]
    return ["libvirtd"] if has_unit("libvirtd") else []


def find_python(host: ManagedHost) -> str:
    """The path of a Python that has the libvirt bindings and lxml, or an empty text if there is none."""
    for interpreter in INTERPRETERS:
        try:
            host.run(interpreter, "-c", "import libvirt, lxml.etree")
        except HostError:
            continue
        return interpreter
    return ""


def missing_parts(architecture: str, python: str) -> list[str]:
    """What the host lacks: names from TOOLS, and `qemu`, `uefi` or `bindings`. `python` is from find_python."""
    found = {
        **{name: find_program(name) is not None for name in TOOLS},
        "qemu": find_program(f"qemu-system-{architecture}") is not None or RHEL_EMULATOR.exists(),
        "uefi": any(f'"{architecture}"' in path.read_text() for path in FIRMWARE_DIR.glob("*.json") if path.is_file()),
        "bindings": bool(python),
    }
    return [part for part, is_there in found.items() if not is_there]
