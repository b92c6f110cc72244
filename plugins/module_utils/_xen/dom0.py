# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""Whether a host runs as Xen's dom0, with which settings, and what it lacks to become one."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._common.host import HostError, ManagedHost

XEN_URI = "xen:///system"
# The bit XENFEAT_dom0 of Xen's features. Unlike /proc/xen, it can be read before Xen's services have started.
DOM0_FEATURE = 1 << 11
SECURE_BOOT = "sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"
LIBVIRT_PACKAGE = "libvirt-daemon-system"
PACKAGES = (
    *("xen-system-amd64", LIBVIRT_PACKAGE, "libvirt-daemon-driver-xen", "libvirt-clients"),
    *("python3-libvirt", "python3-lxml", "dnsmasq-base", "iproute2", "iptables", "e2fsprogs", "qemu-utils", "xorriso"),
)


def is_dom0(root: Path = Path("/")) -> bool:
    """Whether this system runs as dom0, the privileged domain that controls Xen."""
    features = root / "sys/hypervisor/properties/features"
    return features.is_file() and bool(int(features.read_text(), 16) & DOM0_FEATURE)


def check_machine(architecture: str, root: Path = Path("/")) -> None:
    """Raise HostError if the lab cannot install and boot Xen on this machine."""
    if architecture != "x86_64":
        raise HostError(f"The lab runs Xen on x86_64 only, and this host is {architecture}. Take it out of lab_xen.")
    if not (root / "etc/debian_version").is_file():
        raise HostError("The lab installs Xen only on Debian and Ubuntu. Take this host out of lab_xen.")
    if not ((root / "boot/grub/grub.cfg").is_file() and (root / "usr/sbin/update-grub").is_file()):
        raise HostError(
            "The lab boots Xen through GRUB, and this host has no /boot/grub/grub.cfg or no update-grub. "
            "A container cannot boot Xen. On a machine, make GRUB the boot loader first."
        )
    secure_boot = root / SECURE_BOOT
    if secure_boot.is_file() and secure_boot.read_bytes().endswith(b"\1") and not is_dom0(root):
        raise HostError(
            "Secure Boot is on, under which GRUB does not load Xen. Turn it off in the firmware's settings."
        )


def missing_packages(host: ManagedHost, root: Path = Path("/")) -> list[str]:
    """The Debian or Ubuntu packages that Xen guests need and the host lacks."""
    is_jammy = "UBUNTU_CODENAME=jammy" in (root / "etc/os-release").read_text()
    listing = host.run("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\\n").splitlines()
    wanted = [*PACKAGES, "qemu-system-x86-xen" if is_jammy else "qemu-system-xen"]
    return [name for name in wanted if f"installed {name}" not in listing]


def options_for(params: Mapping[str, Any]) -> list[str]:
    """The words for Xen's command line that set dom0's memory and CPUs.

    Each is given even at its default, so that it overrules an earlier word, and so that a Xen that was booted without
    it is noticed.
    """
    mebibytes = params["dom0_memory"] >> 20
    cpus = params["dom0_cpus"]
    return [
        f"dom0_mem={mebibytes}M,max:{mebibytes}M",
        f"dom0_max_vcpus={cpus or '1-'}",
        f"dom0_vcpus_pin={str(params['dom0_pin']).lower()}",
    ]


def has_options(command_line: str, options: list[str]) -> bool:
    """Whether all the options are in force on a command line, where the last word with each name counts."""
    last = {word.partition("=")[0]: word for word in command_line.split()}
    return set(options) <= set(last.values())


def xen_info(host: ManagedHost) -> dict[str, str]:
    """The fields of `xl info`. Raises HostError until Xen's services are up, which `xl list` is run to test."""
    host.run("timeout", "60", "xl", "list", "0")
    return dict(re.findall(r"^(\w+) *: (.*)$", host.run("timeout", "60", "xl", "info"), re.M))
